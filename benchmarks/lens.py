"""Lens networks: training beside Lens, plain NumPy and the matrix product; and reading."""

import gzip
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, compile_seconds, cpu_seconds, usage_of_python
from tests.ticks import boltzmann_transcription, transcription
from timingnets import simulate
from timingnets.ticks import Network, Simulator, Training, parse_examples, read_examples

# Lens 2.63 is not packaged, so these are recorded: at -O3, on one core of an AMD EPYC with AVX-512.
# They are CPU ms for one full-batch update, by hidden size. Ratios hold only on such a machine.
LENS_MS = {10: 0.995, 50: 8.07, 200: 99.6}
EXAMPLES, TICKS = 32, 100
XOR = "I: 0 0 T: 0; I: 0 1 T: 1; I: 1 0 T: 1; I: 1 1 T: 0;"
TEXT = "max:20;" + XOR * (EXAMPLES // 4)


def continuous(hidden: int) -> dict:
    return {
        "type": "continuous",
        "intervals": 20,
        "ticks_per_interval": 5,
        "groups": [
            {"name": "in", "size": 2, "kind": "input"},
            {"name": "hidden", "size": hidden},
            {"name": "out", "size": 1, "kind": "output"},
        ],
        "projections": ["in -> hidden", "hidden -> hidden", "hidden -> out"],
    }


def update_ms(network: Network, examples, updates: int, batch_size: int = 0) -> float:
    simulator, training = Simulator(network), Training(updates=updates, batch_size=batch_size)
    seconds, errors = cpu_seconds(partial(simulator.train, examples, training), repeats=5)
    assert len(errors) == updates and np.isfinite(errors).all()
    return 1e3 * seconds / updates


def beside_plain(work: str, network: Network, examples, ours: float) -> Row:
    simulator, few = Simulator(network), examples[:4]
    rules = boltzmann_transcription if network.boltzmann else transcription
    seconds, (error, gradient, _) = cpu_seconds(
        partial(rules.batch, network, simulator.weights, few, few)
    )
    np.testing.assert_allclose(simulator.run(few, "train").error.sum(), error, rtol=1e-8)
    np.testing.assert_allclose(simulator.gradient(few).flat(), gradient, rtol=1e-6, atol=1e-8)
    plain = 1e3 * seconds * len(examples) / len(few)
    measured = f"{ours:.3g} ms; NumPy {plain:.0f} ms, scaled from {len(few)} examples"
    return Row(f"{work}, beside the plain transcription", measured, plain / ours)


def product_limit() -> float:
    """Operations a second of BLAS's float64 product, at a size that suits it."""
    matrix = np.random.default_rng(0).random((1500, 1500))
    return 2 * len(matrix) ** 3 / cpu_seconds(lambda: matrix @ matrix)[0]


def training(folder: Path) -> Iterator[Row]:
    examples, limit = parse_examples(TEXT), product_limit()
    (file := folder / "xor.ex").write_text(TEXT)
    for hidden, lens in LENS_MS.items():
        network, work = Network(**continuous(hidden)), f"Continuous 2-{hidden}-1"
        updates = round(1000 / lens)
        ours = update_ms(network, examples, updates)
        measured = f"{ours:.3g} ms an update; Lens {lens} ms, recorded"
        yield Row(f"{work}, beside Lens", measured, lens / ours, at_least=2)
        yield beside_plain(work, network, examples, ours)
        least = 1e3 * 6 * network.links * EXAMPLES * TICKS / limit  # three products a tick
        measured = f"its products need {least:.3g} ms at {limit / 1e9:.0f} GFLOP/s"
        yield Row(f"{work}, beside BLAS's products alone", measured, least / ours)

        settings = continuous(hidden) | {"examples": file, "updates": 100}
        seconds, _ = cpu_seconds(partial(simulate, "lens_net", "examples", **settings))
        measured = f"{seconds:.3g} s for 100 updates, a test and a trace"
        yield Row(f"{work}, through simulate", measured, lens / (10 * seconds), at_least=2)
        online = update_ms(network, examples, 8 * updates, batch_size=1)
        measured = f"{online:.3g} ms; Lens's batch time over its {EXAMPLES} examples"
        yield Row(f"{work}, batches of one", measured, lens / EXAMPLES / online)


def sentences(count: int, words: int = 77) -> str:
    """Examples of 3 to 11 one-hot events."""
    chance = np.random.default_rng(0)
    lines = [
        f"name:s{index} {length} "
        + " ".join(f"i:{a} t:{b}" for a, b in chance.integers(words, size=(length, 2)).tolist())
        for index, length in enumerate(chance.integers(3, 12, count))
    ]
    return ";\n".join(lines) + ";\n"


def patterns(count: int) -> str:
    """Examples of 100 inputs and 60 targets, of which about one in seven is on."""
    chance = np.random.default_rng(0)

    def on(units: int) -> str:
        return " ".join(map(str, np.flatnonzero(chance.random(units) < 0.15)))

    return "".join(f"i: {on(100)} t: {on(60)};\n" for _ in range(count))


def layered(inputs: int, hidden: int, outputs: int, kind: str = "standard", **out: str) -> dict:
    groups = [
        {"name": "in", "size": inputs, "kind": "input"},
        {"name": "hidden", "size": hidden},
        {"name": "out", "size": outputs, "kind": "output", **out},
    ]
    arrows = ["in -> hidden", "hidden -> out"]
    if kind in ("srn", "srbptt"):
        groups.insert(1, {"name": "context", "size": hidden, "kind": "elman", "source": "hidden"})
        arrows.append("context -> hidden")
    if kind == "boltzmann":
        arrows += ["hidden -> hidden", "out -> hidden", "out -> out"]
    return {"type": kind, "groups": groups, "projections": arrows}


def other_workloads(folder: Path) -> Iterator[Row]:
    """Lens's times here are recorded too. Its examples were of these shapes, but not these."""
    mapping, words = layered(100, 100, 60), partial(sentences, 200)
    for work, network, text, batch_size, lens in (
        ("100-100-60, a batch of 3,000", mapping, patterns(3000), 0, 43.3),
        ("100-100-60, batches of one", mapping, patterns(3000), 1, 0.0373),
        ("Simple recurrent 30-70-30", layered(30, 70, 30, "srn"), words(30), 1, 0.0673),
        ("Localist 1000-100-1000", layered(1000, 100, 1000, "srn"), words(1000), 1, 1.55),
        ("XOR 2-2-1, batches of one", layered(2, 2, 1), XOR, 1, 0.00055),
    ):
        updates = round(300 / lens)
        ours = update_ms(Network(**network), parse_examples(text), updates, batch_size)
        measured = f"{ours:.3g} ms an update; Lens {lens} ms, recorded"
        yield Row(f"{work}, beside Lens", measured, lens / ours, at_least=2)

        (file := folder / "workload.ex").write_text(text)
        settings = network | {"examples": file, "updates": 5 * updates, "batch_size": batch_size}
        seconds, _ = cpu_seconds(partial(simulate, "lens_net", "examples", **settings), repeats=2)
        measured = f"{seconds:.3g} s for {5 * updates:,} updates, a test and a trace"
        yield Row(
            f"{work}, through simulate", measured, updates * lens / (200 * seconds), at_least=2
        )


def other_types() -> Iterator[Row]:
    """No time of Lens's was recorded for these."""
    machine = layered(100, 100, 60, "boltzmann") | {"ticks_per_interval": 5, "weight_range": 0.1}
    for work, settings, text in (
        ("Simple recurrent 77-123-77", layered(77, 123, 77, "srn"), sentences(203)),
        (
            "The same with soft-max",
            layered(77, 123, 77, "srn", activation="soft_max"),
            sentences(203),
        ),
        ("SRBPTT 77-123-77", layered(77, 123, 77, "srbptt"), sentences(203)),
        ("Boltzmann 100-100-60", machine, "max:3 grace:1;" + patterns(203)),
    ):
        network, examples = Network(**settings), parse_examples(text)
        yield beside_plain(work, network, examples, update_ms(network, examples, 10))


def reading(folder: Path) -> Iterator[Row]:
    file, times = folder / "sentences.ex", []
    for count in (10_000, 100_000):
        size = file.write_text(sentences(count)) / 1e6
        seconds, read = cpu_seconds(lambda: len(read_examples(file)), repeats=2)
        assert read == count
        times.append(seconds)
        yield Row(
            f"Read {count:,} examples", f"{size:.1f} MB in {seconds:.2f} s", size / seconds, "MB/s"
        )
    yield Row("Reading ten times as much", "time ratio", times[1] / times[0], at_most=13)
    code = f"from timingnets.ticks import read_examples; read_examples({str(file)!r})"
    yield Row("Read 100,000 examples", "peak memory", usage_of_python(code).peak_megabytes, "MB")
    file.write_bytes(gzip.compress(b" " * 2**20) * 10_000)
    refusal = usage_of_python(f"try: {code}\nexcept ValueError: pass\nelse: exit(1)")
    measured = f"{refusal.peak_megabytes:.0f} MB at the peak"
    yield Row("Refuse a file that unpacks to 10 GB", measured, refusal.cpu_seconds, "s", at_most=2)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from training(Path(folder))
        yield from other_workloads(Path(folder))
        yield from other_types()
        yield from reading(Path(folder))
    code = (
        "from timingnets.ticks import *;"
        f"s, e = Simulator(Network(**{continuous(200)})), parse_examples({TEXT!r});"
        "s.train(e, Training(updates=2)); s.run(e)"
    )
    yield Row("Compile the engine", "once", compile_seconds(code), "s")
    yield Row("Train 2-200-1", "peak memory", usage_of_python(code).peak_megabytes, "MB")
