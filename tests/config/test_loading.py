import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.workflow.project import STUDY
from timingnets import InputError
from timingnets.config.loading import load_config
from timingnets.plan.products import WorkPlan


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    root = tmp_path_factory.mktemp("study")
    (root / "config").mkdir()
    (root / "config/config.yaml").write_text(STUDY)

    def load(*overlays, settings=None):
        paths = [root / f"{name}.yaml" for name in "abc"[: len(overlays)]]
        for path, text in zip(paths, overlays, strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config(root, paths, settings)

    return load


def sizes(body):
    return f"experiments:\n  sizes:\n    {body}\n"


def figure(body):
    return f"figures:\n  mine: {{experiment: sizes, {body}}}\n"


@pytest.mark.parametrize(
    ("overlay", "message"),
    [
        ("experimnts: {}", "a.yaml:1: experimnts: unknown section 'experimnts'; did you mean 'exp"),
        ("figures:", "a.yaml:1: figures: is empty (null)"),
        ("models: [timing_net]", "a.yaml:1: models: must be a mapping"),
        ("models: {timingnet: {}}", "did you mean 'timing_net'?"),
        ("models: {timing_net: {decy: 1}}", "models.timing_net.decy: unknown parameter"),
        ("models: {timing_net: {interval: -1}}", "models.timing_net.interval: must be greater"),
        ("seed: 1.5", "a.yaml:1: seed: must be a whole number (got '1.5')"),
        ("seed: 1\nseed: 2", "a.yaml:2: seed: duplicate key; it is also on line 1"),
        ("seed: 1\n---\nseed: 2", "a.yaml:3: a config file holds one document"),
        ("- seed", "must hold sections"),
        ("models:\n\ttiming_net: {}", "indented with spaces, not tabs"),
        ("seed: [1", "broken YAML"),
        ("seed: *nothing", "has no anchor"),
        ("seed: &a [*a]", "has no anchor"),
        ("seed: " + "[" * 50, "nested more than 32 deep"),
        ("# caf\xe9".encode("latin-1"), "a.yaml:1: this is not UTF-8"),
        (sizes("replicate: 2"), "a.yaml:3: experiments.sizes.replicate: unknown key"),
        (sizes("replicates: yes"), "replicates: must be a number (got 'yes')"),
        (sizes("replicates: 2.5"), "replicates: must be a whole number"),
        (sizes("replicates: 0"), "replicates: must be greater than or equal to 1"),
        (sizes("replicates: 6e6"), "12,000,000 runs; the limit is 10,000,000"),
        (sizes("protocol: peek"), "protocol: unknown timing_net protocol 'peek'; did you mean"),
        (sizes("set: {decay: .nan}"), "set.decay: must be a number (got '.nan')"),
        (sizes("set: {decay: NaN}"), "set.decay: must be a finite number"),
        (sizes("set: {decay: }"), "set.decay: must be a number (got nothing (null))"),
        (sizes("set: {frozen_layer: inputs}"), "did you mean 'input'?"),
        (sizes("set: {input_weight_range: [1, 0]}"), "low at most high"),
        (
            sizes("set: {hidden_size: 3}\n    grid: {hidden_size: [2]}"),
            "a.yaml:3: experiments.sizes.set.hidden_size: is also an",
        ),
        (sizes("set: {trials: 1e6, interval: 1e6, record_trials: true}"), "GB of memory"),
        (sizes("grid: {decay: []}"), "grid.decay: the axis is empty"),
        (sizes("grid: {decay: 0.9}"), "grid.decay: an axis is a list"),
        (sizes("grid: {pause: [10, 10.0]}"), "the value 10 is on the axis twice"),
        (sizes("grid: {pause: [1, -2]}"), "grid.pause: must be greater than or equal to 0"),
        (sizes("grid: {decay: {start: 0, stop: 1}}"), "grid.decay.count: is missing"),
        (sizes("grid: {decay: {start: 0, stop: 1, count: 3, scale: log}}"), "above 0"),
        (
            sizes("grid: {decay: &r {start: 0, stop: 1, count: 999}, food_rate: *r}"),
            "998,001 points; the limit is 100,000",
        ),
        (sizes("grid: {pause: {start: 0, stop: 8, step: 4}}"), "give the count of values"),
        (sizes("set: {pause: [30, 60]}"), "put the list under `grid`"),
        (sizes("pause: 30"), "a parameter goes under `set`"),
        (sizes("procedure: gap"), "goes under `protocol`"),
        (sizes("model: clock"), "goes under `plugins`"),
        ("study:\n  title: Fig 1: gaps", "put quotes around text"),
        ("datasets: {mice: {file: absent.csv}}", "(got 'absent.csv')"),
        ("experiments: {size: null}", "did you mean 'sizes'?"),
        ("experiments: {2.10: {}}", "experiments.2.10: a name is a lower-case letter"),
        ("experiments: {all: {}}", "is the name of a rule"),
        ("experiments: {new: {model: timing_net}}", "experiments.new.protocol: is missing"),
        ("figures: {sizes: {kind: curves}}", "a.yaml:1: figures.sizes: names both"),
        ("figures: {mine: {kind: curves, experiment: size}}", "did you mean 'sizes'?"),
        (figure("kind: curve"), "a.yaml:2: figures.mine.kind: unknown figure kind"),
        (figure("kind: curves, color: hidden_size"), "did you mean 'colour'?"),
        (figure("kind: curves, facet: decay"), "facet: unknown axis 'decay'"),
        (figure("kind: curves, variable: diverged"), "not a curve"),
        (figure("kind: curves, measure: width"), "does not apply"),
        (figure("kind: measure"), "measure: is missing"),
        (figure("kind: measure, measure: peaktime"), "did you mean 'peak_time'?"),
        (figure("kind: heatmap, measure: width"), "no axis left to put along y"),
    ],
)
def test_bad_config_names_its_place_and_cause(load, overlay, message):
    with pytest.raises(InputError) as refused:
        load(overlay)
    assert message in str(refused.value)


@pytest.mark.parametrize(
    "overlay",
    [
        sizes("set: {food_rate: 1e-3, pause: 010, background: no}"),
        sizes("set: {background: 'false', pause: '10', food_rate: \"0.001\"}"),
        "\ufeff"
        + sizes("set: {food_rate: .001, pause: 10.0, background: Off}").replace("\n", "\r\n"),
        "---\n" + sizes("set: {<<: {food_rate: 5, pause: 10}, food_rate: 1E-3, background: 0}"),
    ],
)
def test_a_file_as_people_type_it_plans_the_same(load, overlay):
    clean = load(sizes("set: {food_rate: 0.001, pause: 10, background: false}"))
    assert WorkPlan(load(overlay)).stores["sizes"].hash == WorkPlan(clean).stores["sizes"].hash


def test_overlays_merge_in_order_and_replace_a_grid_whole(load):
    config = load(
        sizes("grid: {interval: [5, 6]}\n    set: {pause: 1, decay: 0.5}"),
        sizes("set: {pause: 2}"),
        settings={"seed": "7"},
    )
    experiment = config.experiments["sizes"]
    assert (experiment.axes, experiment.seed, experiment.replicates) == ({"interval": [5, 6]}, 7, 3)
    assert {"pause": 2, "decay": 0.5, "trials": 20}.items() <= experiment.points[0].items()


def test_null_removes_an_experiment_with_the_earlier_figures_that_need_it(load):
    config = load("experiments: {sizes: null}")
    assert (list(config.experiments), config.figures) == (["decays"], {})
    with pytest.raises(InputError, match="unknown experiment 'sizes'"):
        load("experiments: {sizes: null}\n" + figure("kind: curves"))


def test_ranges_are_spaced_and_typed(load):
    linear, log = "{start: 0, stop: 0.4, count: 5}", "{start: 1, stop: 100, count: 5, scale: log}"
    axes = load(sizes(f"grid: {{decay: {linear}, pause: {log}}}")).experiments["sizes"].axes
    assert axes == {"decay": [0, 0.1, 0.2, 0.3, 0.4], "pause": [1, 3, 10, 32, 100]}


def test_curves_colour_by_the_first_axis_and_mark_its_published_value(load):
    drawn = load(sizes("grid: {hidden_size: [2, 10], pause: [1, 2]}")).figures["size_curves"]
    assert (drawn.colour, drawn.facet, drawn.standard) == ("hidden_size", "pause", 10)


WORDS = "models experiments figures sizes size_curves timing_net set grid kind model experiment "
WORDS += "decay hidden_size replicates standard size curves << 1 0.5 null"
words = st.sampled_from(WORDS.split())
flow = st.recursive(
    words,
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda items: f"[{', '.join(items)}]")
        | st.builds("{{{}: {}}}".format, words, inner)
    ),
    max_leaves=4,
)
places = st.sampled_from(
    [
        "%s: %s",
        "models: {timing_net: {%s: %s}}",
        "experiments: {sizes: {%s: %s}}",
        "experiments: {sizes: {grid: {%s: %s}}}",
        "figures: {size_curves: {%s: %s}}",
    ]
)


@given(st.lists(st.tuples(places, words, flow), min_size=10, max_size=10))
def test_any_overlay_is_planned_or_refused_by_file_name(load, overlays):
    for place, key, value in overlays:
        try:
            WorkPlan(load(place % (key, value)))
        except InputError as error:
            assert ".yaml:" in str(error)
