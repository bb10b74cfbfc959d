"""The phenomena, and the tasks that show them. Planning reads this, so it imports nothing heavy."""

from dataclasses import dataclass

PROTOCOL = "battery"


@dataclass(frozen=True)
class Phenomenon:
    title: str
    source: str
    task: str  # whose curves show it


@dataclass(frozen=True)
class Task:
    """The axes of its curves."""

    x: str
    y: str = "Response / peak"
    needs_choice: bool = False


_RELATIVE, _SECONDS = "Time / interval", "Time (s)"
TASKS = {
    "peak": Task(_RELATIVE),
    "spread": Task("Interval (s)", "S.d. (s)"),
    "fixed_interval_rats": Task(_RELATIVE),
    "peak_rats": Task(_RELATIVE),
    "long_probes": Task(_RELATIVE),
    "first_probe": Task(_RELATIVE),
    "chance": Task(_RELATIVE),
    "gaps": Task(_SECONDS),
    "mixed": Task(_SECONDS),
    "change": Task(_SECONDS),
    "bisection": Task("Duration / geometric mean", 'Share "long"', needs_choice=True),
    "context": Task("Duration (s)", "First pair's share", needs_choice=True),
}

PHENOMENA = {
    "peak_near_interval": Phenomenon("Peak near the interval", "Roberts 1981", "peak"),
    "superposition": Phenomenon("Superposition", "Gibbon 1977", "peak"),
    "scalar_spread": Phenomenon("Scalar spread", "Lejeune and Wearden 2006", "spread"),
    "scallop": Phenomenon("Scallop", "Guilhardi, Yi and Church 2007", "fixed_interval_rats"),
    "break_and_run": Phenomenon("Break and run", "Schneider 1969", "fixed_interval_rats"),
    "single_trials": Phenomenon("Single trials", "Church, Meck and Gibbon 1994", "peak_rats"),
    "resurgence": Phenomenon("Resurgence", "Sanabria and Killeen 2007", "long_probes"),
    "learned_stops": Phenomenon("Stops are learned", "Balci et al. 2009", "first_probe"),
    "time_and_rate": Phenomenon("Time and rate separate", "Roberts 1981", "chance"),
    "gaps": Phenomenon("Gaps", "Cabeza de Vaca, Brown and Hemmes 1994", "gaps"),
    "mixed_intervals": Phenomenon("Mixed intervals", "Whitaker, Lowe and Wearden 2003", "mixed"),
    "changed_interval": Phenomenon("Changed interval", "Lejeune et al. 1997", "change"),
    "bisection": Phenomenon("Bisection", "Church and Deluty 1977", "bisection"),
    "weber_law": Phenomenon("Weber's law", "Church and Deluty 1977", "bisection"),
    "context": Phenomenon("Context", "Arantes and Machado 2008", "context"),
}
