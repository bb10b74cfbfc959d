"""One run as several lanes: a copy of the model for each cue, and for each response."""

from collections.abc import Sequence
from typing import NamedTuple

from timingnets.trials.declarations import MAX_CUES, Offers
from timingnets.trials.session import CUE_SHIFT, Session, Trial

# Two bits of a mask that no stimulus has: the lane's output is the run's, and its cue is cue 1.
SPEAKS, RENAMES = 1 << 7, 1 << 31
EVERYTHING = RENAMES - 1
_ALL_BUT_THE_CUE = EVERYTHING & ~(((1 << MAX_CUES) - 1) << CUE_SHIFT)


class Copy(NamedTuple):
    """The cue and the response that a lane stands for. None stands for all."""

    cue: int | None = None
    response: int | None = None

    def meets(self, trial: Trial) -> bool:
        offered = trial.choice is None or self.response in (None, *trial.choice.options)
        return offered and self.cue in (None, trial.cue)

    def mask(self, trial: Trial, session: Session) -> int:
        """The bits of a trial's stimuli that reach it. To it, others' trials are idle time.

        Two responses both speak in a choice or on levers, and otherwise only the first.
        """
        if not self.meets(trial):
            return 0
        mask = EVERYTHING if self.cue is None else _ALL_BUT_THE_CUE | RENAMES
        speaks = (
            trial.choice or session.levers > 1 or self.response in (None, *session.responses[:1])
        )
        return mask if speaks else mask & ~SPEAKS


WHOLE = Copy()


def copies_for(session: Session, offers: Offers) -> list[Copy]:
    cues = session.cues if not offers.tells_cues_apart and session.cues != [1] else [None]
    responses: Sequence[int | None] = session.responses if offers.choice == "copies" else []
    if session.levers > 1:
        responses = list(range(session.levers))
    return [Copy(cue, response) for cue in cues for response in responses or [None]]
