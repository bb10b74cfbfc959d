"""A user's study, whose every text has the signs that HTML, Markdown and LaTeX act on."""

AWKWARD = r"""<b>5% & $x_1^2$</b> #1 {{7*7}} \input{no} ~[a](b) | "q" `c` τ ≥ é"""

CHECKS = """\
import timingnets
from timingnets.trials.declarations import ModelParameters, Offers


ABOUT = timingnets.Model("lone", "It counts", label="<i>Lone</i></script>")


class Lone(ModelParameters):
    offers = Offers(choice="none")


@timingnets.model("lone", Lone, state={"time": 0}, about=ABOUT)
def lone(p, state, now, random):
    state.time = state.time + 1 if now.cue else 0.0
    return min(state.time / 100, 1.0)


@timingnets.claim
def responds(runs, *, least: float):
    mean = timingnets.bootstrap(runs["response"].max("step"), lambda mean: mean)
    return [timingnets.Check("top_% <i>", mean, low=least)]
"""

STUDY = f"""\
plugins: [checks.py]
style: {{notes: false}}
study:
  title: &text '{AWKWARD}'
  summary: *text
  unclaimed: [{{says: *text, source: *text, because: It has no test}}]
  references:
    - church1994
    - {{key: mine2020, authors: ["Müller, A.", Smith & Sons], title: *text, year: 2020}}
models:
  timing_net: {{trials: 60}}
experiments:
  timers:
    model: [timing_net, diffusion]
    protocol: peak
    set: {{interval: 10, decay: 0.9}}
    replicates: 8
  toured: {{model: [diffusion, lone], protocol: tour, replicates: 2}}
  scored: {{model: lone, protocol: battery, set: {{subjects: 2, phenomena: peak_near_interval}}}}
  unread: {{model: diffusion, protocol: peak, set: {{trials: 2}}}}
figures:
  curves: {{kind: curves, experiment: timers, caption: *text}}
claims:
  holds:
    says: *text
    basis: prediction
    test: responds
    options: {{least: 0.001}}
    reads: {{experiment: timers, at: {{model: diffusion}}}}
    control:
      name: A control that passes
      reads: {{experiment: timers, at: {{model: timing_net}}}}
    figure: curves
  fails:
    says: It responds more than it can.
    source: *text
    origin: cited
    basis: tuned
    test: responds
    options: {{least: 2}}
    reads: timers
"""
