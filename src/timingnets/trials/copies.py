"""One run as several lanes: a copy of the model for each cue, and for each response."""

from typing import NamedTuple

from timingnets.trials.declarations import Offers
from timingnets.trials.session import CUE_SHIFT, Session, Trial

EVERYTHING, NOTHING = 0xFF, 0
_ALL_BUT_THE_CUE = (1 << CUE_SHIFT) - 1


class Copy(NamedTuple):
    """The cue and the response that a lane stands for. None stands for all."""

    cue: int | None = None
    response: int | None = None

    def meets(self, trial: Trial) -> bool:
        offered = trial.choice is None or self.response in (None, *trial.choice.options)
        return offered and self.cue in (None, trial.cue)

    def mask(self, trial: Trial) -> int:
        """The bits of a trial's stimuli that reach it. To it, others' trials are idle time."""
        if not self.meets(trial):
            return NOTHING
        return EVERYTHING if self.cue is None else _ALL_BUT_THE_CUE


WHOLE = Copy()


def copies_for(session: Session, offers: Offers) -> list[Copy]:
    cues = session.cues if offers.cues != "own" and session.cues != [1] else [None]
    responses = session.responses if offers.choice == "copies" and session.responses else [None]
    return [Copy(cue, response) for cue in cues for response in responses]


def is_recorded(copy: Copy, trial: Trial, session: Session) -> bool:
    """A choice records the sum of its two responses, and any other trial the first response."""
    return copy.meets(trial) and (
        trial.choice is not None or copy.response in (None, *session.responses[:1])
    )
