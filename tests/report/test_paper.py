import json
import re
import shutil
import subprocess
import sys

import pytest
import xarray as xr
import yaml
from markdown_it import MarkdownIt

from tests.report.study import AWKWARD
from tests.workflow.project import ROOT
from timingnets import simulate
from timingnets.battery import group
from timingnets.config import references
from timingnets.config.loading import load_config
from timingnets.core import registry
from timingnets.errors import InputError
from timingnets.measures import uncertainty
from timingnets.plan.methods import methods_of
from timingnets.protocols import model_names
from timingnets.report.lab_results import LabResults
from timingnets.report.paper.bibliography import bibtex
from timingnets.report.paper.fits import describe_fit
from timingnets.report.paper.markup import LATEX
from timingnets.report.paper.methods import BATTERY_INTERVALS, INTERVALS, methods_paragraph
from timingnets.report.paper.numbers import numbers_of

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")


def alone(tmp_path, text):
    (tmp_path / "mine.yaml").write_text(text)
    return load_config(ROOT, [ROOT / "config/alone.yaml", tmp_path / "mine.yaml"])


def cells(path):
    """The text of a Markdown table, as a reader sees it. Any markup within a cell shows as such."""
    rows = []
    for token in MarkdownIt("commonmark").enable("table").parse(path.read_text()):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and rows:
            rows[-1].append(
                "".join(c.content if c.type == "text" else c.type for c in token.children)
            )
    return rows


def latex(folder, name, *programs):
    for program in programs:
        flags = ["-interaction=nonstopmode", "-halt-on-error"] * (program == "pdflatex")
        done = subprocess.run([program, *flags, name], cwd=folder, capture_output=True)
    return done.returncode, done.stdout.decode(errors="replace")


def test_the_methods_cover_what_the_figures_and_claims_read(own):
    methods = (own / "results/paper/mine/methods.md").read_text()
    assert r"“timers” ran each of timing\_net and diffusion, with decay = 0.9" in methods
    assert "interval = 10 steps" in methods and "in 8 runs" in methods
    assert "unread" not in methods
    assert "it rejected 0" in methods
    listed = re.findall(
        r"^@\w+\{(.*),", (own / "results/paper/mine/references.bib").read_text(), re.M
    )
    assert set(re.findall(r"@(\w+)", methods)) == set(listed)
    assert set(listed) == {"timingnets", "hopson2003", "simen2011", "church1994", "mine2020"}
    assert f"{uncertainty.CONFIDENCE:.0%}" in INTERVALS
    assert f"{uncertainty.RESAMPLES:,} resamples" in INTERVALS


def test_the_parameters_are_those_of_the_store_and_a_changed_one_is_not_called_published(own):
    rows = {row[0]: row[2:5] for row in cells(own / "results/paper/mine/parameters.md")}
    assert rows["hidden_size"] == ["10", "nodes", "published"]
    assert rows["decay"] == ["0.9", "", "set here"]
    assert rows["trials"][0] == "60 (model timing_net); 1500 (model diffusion)"
    stored = json.loads(xr.load_dataset(own / "results/stores/timers.nc").attrs["parameters"])
    numbers = {k: v for k, v in stored.items() if type(v) in (int, float) and k in rows}
    assert len(numbers) > 15
    assert {name: float(rows[name][0]) for name in numbers} == pytest.approx(numbers)


def test_a_fit_lists_its_ranges_and_not_the_defaults_that_they_replace(tmp_path):
    given = "{dataset: peak_rats, timer: diffusion, search: {noise: [0.1, 0.4]}}"
    config = alone(
        tmp_path, f"experiments: {{f: {{model: animal_fit, protocol: fit, set: {given}}}}}"
    )
    methods = methods_of(config, "f")
    rows = {p["name"]: (p["owner"], p["value"], p["origin"]) for p in methods["parameters"]}
    assert rows["noise"] == ("diffusion", "0.1 to 0.4", "fitted")
    assert methods["datasets"] == [rows["dataset"][1]] == ["peak_rats"]


def test_a_value_that_chooses_the_kind_of_net_counts_as_set(tmp_path):
    entry = "{model: timing_net, protocol: peak, set: {nodes: leaky, hidden_size: 10}}"
    methods = methods_of(alone(tmp_path, f"experiments: {{mine: {entry}}}"), "mine")
    origins = {parameter["name"]: parameter["origin"] for parameter in methods["parameters"]}
    assert (origins["nodes"], origins["hidden_size"]) == ("set here", "published")


def test_quoted_numbers_are_the_measured_ones(own):
    numbers = json.loads((own / "results/paper/mine/numbers.json").read_text())
    runs = xr.load_dataset(own / "results/stores/timers.nc").sel(model="diffusion")
    top = float(runs.response.max("step").mean())
    assert float(numbers["holds/top_-i"]) == pytest.approx(top, rel=5e-3)
    assert (numbers["fails/verdict"], numbers["experiments/timers/runs"]) == ("differs", "16")


def test_a_users_text_stays_text_in_markdown_and_latex(own):
    _, holds, fails = cells(own / "results/paper/mine/claims.md")
    assert holds[0] == fails[1] == AWKWARD
    assert LATEX.text(r"\a_5% τ") == r"\textbackslash{}a\_\allowbreak{}5\% \ensuremath{\tau}"
    assert LATEX.text("$x_1$ & y", maths=True) == r"$x_1$ \& y"


def test_quotes_open_and_close():
    assert LATEX.text("a \"peak\" ('x') rats' d\N{PRIME}") == (
        r"a {\textquotedblleft}peak'' ({\textquoteleft}x') rats' d\ensuremath{'}"
    )


@needs_tex
@pytest.mark.parametrize("style", ["apalike", "alpha"])
def test_names_signs_and_formulas_compile_as_people_type_them(tmp_path, style):
    signs = "«a» „b“ d\N{PRIME} ∆t ≥ 5 µs, 30°, x² s⁻¹ ± ½ … Þór Đặng o\N{COMBINING DIAERESIS}"
    authors = ["Öhman, Åke", "Szeląg, Elżbieta", "Nguyễn, Ánh", "Ștefan, Łukasz", "Ąžuolas, Ę."]
    works = [
        {"key": f"w{i}", "authors": [name, *authors], "title": signs, "year": "2000"}
        for i, name in enumerate(authors)
    ]
    formulas = r"$τ_é$ $30\degree$ $x_\tau ≤ 5°$ $\text{a b}\dfrac{1}{2}$ $5%$ $\sum_i \alpha$"
    caption = LATEX.text(f"{signs} {formulas}", maths=True)
    (tmp_path / "works.bib").write_text(bibtex(works))
    (tmp_path / "all.tex").write_text(
        rf"\documentclass{{article}}{LATEX.figures(LATEX.figure('f', [], 'Title', caption))}"
        r"\begin{document}\listoffigures\begin{figure}\caption{\resultcaption{f}}\end{figure}"
        rf"\nocite{{*}}\cite{{w0}}\bibliographystyle{{{style}}}\bibliography{{works}}\end{{document}}"
    )
    for program in "pdflatex", "bibtex", "pdflatex", "pdflatex":
        status, log = latex(tmp_path, "all", program)
        assert status == 0, log


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("model: set, protocol: battery", "in 1 group of 16 simulated subjects."),
        (
            "model: animal_fit, protocol: fit, set: {dataset: peak_rats, test_nets: 4}",
            "in 1 repeat of 4 runs for each subject and interval.",
        ),
    ],
)
def test_the_methods_count_the_runs_within_a_replicate(tmp_path, entry, words):
    methods = {"e": methods_of(alone(tmp_path, f"experiments: {{e: {{{entry}}}}}"), "e")}
    cites = {"models": {}, "procedures": {}, "further": [], "datasets": {}}
    study = {"methods": methods, "cites": cites, "lab": LabResults(), "claims": []}
    assert words in methods_paragraph(study, {"version": "1", "seed": 1}, LATEX)
    assert f"{group.RESAMPLES} resamples" in BATTERY_INTERVALS


@needs_tex
def test_every_part_compiles_and_an_unknown_number_does_not(own, default, tmp_path):
    shutil.copytree(own / "results/paper/mine", tmp_path / "mine")
    shutil.copy(own / "results/figures/curves.pdf", tmp_path)
    shutil.copytree(default / "paper", tmp_path / "default")
    parts = [path.relative_to(tmp_path) for path in sorted(tmp_path.rglob("*.tex"))]

    def compiled(parts, body, *programs):
        start = r"\documentclass{article}\usepackage{graphicx,longtable}\begin{document}"
        inputs = "".join(rf"\input{{{part}}}" for part in parts)
        (tmp_path / "all.tex").write_text(rf"{start}{inputs}{body}\end{{document}}")
        return latex(tmp_path, "all", *programs)

    mine = [part for part in parts if part.parts[0] == "mine"]
    cited = r"\resultfigure{curves}\bibliographystyle{plain}\bibliography{mine/references}"
    status, log = compiled(mine, cited, "pdflatex", "bibtex", "pdflatex", "pdflatex")
    assert status == 0 and "undefined" not in log, log
    status, log = compiled(mine, r"\result{holds/gone}", "pdflatex")
    assert status != 0 and "There is no number for holds/gone" in log
    status, log = compiled(parts, "", "pdflatex")
    assert status == 0, log


def test_the_example_manuscript_quotes_only_what_its_study_makes(tmp_path):
    folder = shutil.copytree(ROOT / "config/examples/manuscript", tmp_path / "copy")
    command = [sys.executable, "-m", "timingnets.cli", "run", "study.yaml", "--cores", "1"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    numbers = json.loads((folder / "results/paper/study/numbers.json").read_text())
    quoted = re.findall(r"\\result\{(.*?)\}", (folder / "manuscript.tex").read_text())
    assert len(quoted) > 5 and set(quoted) <= numbers.keys()
    assert (numbers["net/verdict"], numbers["net/control/verdict"]) == ("reproduced", "differs")
    if shutil.which("pdflatex"):
        status, log = latex(folder, "manuscript", "pdflatex", "bibtex", "pdflatex", "pdflatex")
        assert status == 0 and "undefined" not in log, log


def test_built_in_references_are_whole_and_agree_with_the_citation_file(default_plan):
    known, config = references.built_in(), default_plan.config
    works = {k: references.Reference(**references.reference_for(k)) for k in known["references"]}
    names = {"models": model_names(), "procedures": registry.names("procedure")}
    for kind, real in (names | {"datasets": config.datasets, "studies": config.studies}).items():
        assert known[kind].keys() <= set(real)
        assert {key for keys in known[kind].values() for key in keys} <= works.keys()
    by_title = {(work.booktitle or work.title).lower(): work for work in works.values()}
    for cited in yaml.safe_load((ROOT / "CITATION.cff").read_text())["references"]:
        if work := by_title.get(cited["title"].lower()):
            for field in cited.keys() & {"year", "volume", "doi", "journal"}:
                assert getattr(work, field) == str(cited[field])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("[hopson2030]", "mine.yaml:1: study.references: unknown reference.*'hopson2003'"),
        ("[hopson2003, hopson2003]", "the key hopson2003 is given twice"),
        ("[{key: a, title: B}]", "study.references.*authors: is missing"),
    ],
)
def test_a_bad_reference_is_refused(tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        alone(tmp_path, f"study: {{references: {given}}}")


def test_a_fits_values_differences_and_errors_can_be_quoted(tmp_path):
    rats = [f"M{n}" for n in (326, 327, 328, 329, 330, 331, 332, 333)]
    data = {"file": str(ROOT / "config/rats/peak.json"), "group": {"z": rats[:4], "a": rats[4:]}}
    given = {"timer": "set", "search": {"memory_bias": [0.7, 1.5]}, "dataset": data, "folds": 0}
    given |= {"vary_by": {"group": ["memory_bias"]}, "seconds_per_step": 10, "training_trials": 5}
    given |= {"candidates": 2, "descents": 1, "nets": 1, "test_nets": 1}
    entry = json.dumps({"e": {"model": "animal_fit", "protocol": "fit", "set": given}})
    lab, runs = LabResults(), simulate("animal_fit", "fit", **given)
    describe_fit(lab, "e", runs, methods_of(alone(tmp_path, f"experiments: {entry}"), "e"))
    numbers = numbers_of({"claims": [], "methods": {}, "lab": lab}, {"seed": 1})
    quoted = {"memory_bias/a-less-z": runs.difference, "fit_error": runs.fit_error.mean()}
    for name, value in quoted.items():
        assert float(numbers[f"fits/e/{name}"]) == pytest.approx(value.item(), abs=0.01)
    assert (
        "Values were free to differ by group for memory_bias, and the rest were shared.",
        [],
    ) in lab.sentences
