"""Parameters as a run gets them."""

from timingnets.protocols import find_protocol


def point_of(model, protocol, **given):
    def check(kind, values):
        return kind.model_validate(values)

    return find_protocol(model, protocol).point(given, {}, check)


def pair_of(model, protocol, **given):
    return point_of(model, protocol, **given).parameters


class InPeak:
    """A model's parameters and the peak procedure's as one object, for plain transcriptions."""

    def __init__(self, model="timing_net", **given):
        point = point_of(model, "peak", **given)
        pair = point.parameters
        vars(self).update(point.values)
        self.model, self.task = pair.model, pair.task
        vars(self).update(dict(pair.model), **dict(pair.task))
