"""The procedures for trial models, and their variables."""

from dataclasses import replace

from timingnets.core.declarations import Variable
from timingnets.procedures import loads, parameters
from timingnets.procedures.schedule_parameters import ScheduleParameters
from timingnets.trials.declarations import Procedure, Reports

_STEP = {"step": Variable("time from marker onset", "steps")}
_RELATIVE_TIME = {"relative_time": Variable("time / interval")}
_TRIAL_RESPONSE = {"trial_response": Variable("response in one trial", dims=("trial", "step"))}


def _late_curves(time: str) -> dict[str, Variable]:
    return {
        "response": Variable("response", dims=(time,)),
        "response_after_food": Variable("response after a food trial", dims=(time,)),
        "response_after_probe": Variable("response after a probe", dims=(time,)),
    }


def _peak_state(reports: Reports) -> dict[str, Variable]:
    """What was learned by the end and by each trial's end, and the activity in one more probe."""
    by_trial = {
        f"trial_{name}": Variable(f"{v.long_name} after a trial", v.units, ("trial", *v.dims))
        for name, v in reports.learned.items()
    }
    in_probe = {name: replace(v, dims=("step", *v.dims)) for name, v in reports.activity.items()}
    return {**reports.learned, **by_trial, **in_probe}


PEAK = Procedure(
    name="peak",
    summary="Fixed-interval trials mixed with longer probes without food",
    parameters=parameters.PeakParameters,
    load=loads.peak,
    curve="response",
    variables={
        **_late_curves("step"),
        "response_frozen": Variable("response with learning off", dims=("step",)),
        **_TRIAL_RESPONSE,
        "trial_is_probe": Variable("trial is a probe", dims=("trial",)),
    },
    state_variables=_peak_state,
    dimensions={**_STEP, "trial": Variable("trial")},
)

RELATIVE_PEAK = Procedure(
    name="relative_peak",
    summary="The peak procedure on an axis of relative time, for wide sweeps of the interval",
    parameters=parameters.TrainingParameters,
    load=loads.relative_peak,
    curve="response",
    variables={
        **_late_curves("relative_time"),
        "run_peak_step": Variable("one run's peak time", "steps"),
        "run_early_level": Variable("one run's first quarter / peak"),
    },
    dimensions=_RELATIVE_TIME,
)

RELEARNING = Procedure(
    name="relearning",
    summary="The peak procedure, with a change of interval halfway",
    parameters=parameters.RelearningParameters,
    load=loads.relearning,
    curve="response",
    variables={"response": Variable("response", dims=("since_change", "step"))},
    dimensions={"since_change": Variable("end of block, from the change", "trials"), **_STEP},
)

SINGLE_TRIALS = Procedure(
    name="single_trials",
    summary="Responses drawn from the output in single probes, with their starts and stops",
    parameters=parameters.SingleTrialParameters,
    load=loads.single_trials,
    curve="responses",
    variables={
        "responses": Variable("responses in a bin", dims=("probe", "relative_time")),
        "start": Variable("start of responding", "steps", ("probe",)),
        "stop": Variable("stop of responding", "steps", ("probe",)),
    },
    dimensions={"probe": Variable("probe"), **_RELATIVE_TIME},
)

FIXED_INTERVAL = Procedure(
    name="fixed_interval",
    summary="Food after the same interval on every trial",
    parameters=parameters.FixedIntervalParameters,
    load=loads.fixed_interval,
    curve="response",
    variables={"response": Variable("response", dims=("step",)), **_TRIAL_RESPONSE},
    dimensions={**_STEP, "trial": Variable("trial")},
)

ACQUISITION = Procedure(
    name="acquisition",
    summary="The first fixed intervals after continuous reinforcement",
    parameters=parameters.AcquisitionParameters,
    load=loads.acquisition,
    curve="response",
    variables={"response": Variable("response", dims=("trial", "step"))},
    dimensions={"trial": Variable("fixed interval"), **_STEP},
)

GAP = Procedure(
    name="gap",
    summary="One probe with a gap in the marker, after peak trials and a food trial",
    parameters=parameters.GapParameters,
    load=loads.gap,
    curve="response",
    variables={
        "response": Variable("response", dims=("step",)),
        "response_without_gap": Variable("response without the gap", dims=("step",)),
    },
    dimensions=_STEP,
)

BISECTION = Procedure(
    name="bisection",
    summary='Learn to call two durations "short" and "long", then judge those between',
    parameters=parameters.BisectionParameters,
    load=loads.bisection,
    curve="long_choices",
    variables={
        "long_choices": Variable('share of "long" choices', dims=("duration",)),
        "accuracy": Variable("accuracy in the second half of training"),
    },
    dimensions={"duration": Variable("duration", "steps")},
)

SCHEDULE = Procedure(
    name="schedule",
    summary="Your own phases and trial types",
    parameters=ScheduleParameters,
    load=loads.schedule,
    curve="response",
    variables={
        "response": Variable("response", dims=("phase", "trial_type", "step")),
        "trial_count": Variable("trials", dims=("phase", "trial_type")),
        **_TRIAL_RESPONSE,
        "choices": Variable("share of choices", dims=("phase", "trial_type", "option")),
        "trial_is": Variable("trial is of this type", dims=("trial", "trial_type")),
    },
    dimensions={
        "phase": Variable("phase"),
        "trial_type": Variable("trial type"),
        "option": Variable("response offered"),
        "trial": Variable("trial"),
        **_STEP,
    },
)
