"""Run built-in studies, and compare their verdicts and robustness rows with those on record."""

import argparse
import subprocess
import sys
from pathlib import Path

from tqdm import tqdm

from timingnets.config.loading import load_config
from timingnets.core import sources
from timingnets.core.files import write_text
from timingnets.core.wording import counted, cpu_time
from timingnets.errors import unknown
from timingnets.jobs.renewal import KeptTable, run_nearby, sample
from timingnets.jobs.verdict_files import read_verdicts
from timingnets.plan.job import RESULTS
from timingnets.plan.outline import outline
from timingnets.plan.products import WorkPlan
from timingnets.report.claims import claim_rows
from timingnets.report.pinned import drift, faults, pin_file, pins_text, read_pins
from timingnets.report.quoted import quoting_pages

SAMPLE_SECONDS = 60

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("studies", nargs="*", help="by default, all")
parser.add_argument(
    "--pin", action="store_true", help="record them, and rewrite the results in the docs"
)
parser.add_argument(
    "--nearby",
    choices=("none", "stale", "sample", "all"),
    help="which robustness rows to run: by default none, or with --pin the missing and stale",
)
parser.add_argument("--cores", type=int, help="by default, all")


def main(arguments: argparse.Namespace) -> None:
    config = load_config(sources.workflow_root())
    studies = arguments.studies or list(config.studies)
    for study in set(studies) - config.studies.keys():
        parser.error(unknown("study", study, config.studies))
    plan = WorkPlan(config)
    jobs = {name for study in studies for name in plan.claims_of(study)}
    files = [f"{RESULTS}/claims/{name}.json" for name in sorted(jobs)]
    run = [sys.executable, "-m", "timingnets.cli", "run", *files]
    if subprocess.call([*run, "--cores", str(arguments.cores or "all"), "--quiet", "all"]):
        sys.exit("The run failed.")

    verdicts = read_verdicts(Path(RESULTS), jobs)
    described = outline(config)
    problems, tables = [], {}
    for study in studies:
        own = [claim for claim in described["claims"] if claim["study"] == study]
        rows = claim_rows(described | {"claims": own}, verdicts, {})
        tables[study] = KeptTable(config, study, {row["id"]: row for row in rows})
        if arguments.pin:
            for row in rows:
                print(f"{row['verdict']:12} {row['id']}: {row['measured']}")
            write_text(pin_file(study), pins_text(rows))
            tables[study].record([])
        problems += [*faults(rows), *drift(rows, read_pins(study))]

    which = arguments.nearby or ("stale" if arguments.pin else "none")
    kept, missing = which in ("sample", "all"), which in ("stale", "all")
    nearby = [job for table in tables.values() for job in table.jobs(kept, missing)]
    if which == "sample":  # each commit has its own, so that a failure can be repeated
        commit = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True)
        nearby = sample(nearby, SAMPLE_SECONDS, commit)
    if nearby:
        count = counted(sum(len(job.task["claims"]) for job in nearby), "robustness row")
        print(f"Running {count}: {cpu_time(sum(job.seconds for job in nearby))}.", flush=True)
    done = run_nearby(nearby, Path(RESULTS), arguments.cores)
    for rows in tqdm(done, total=len(nearby), disable=None if nearby else True):
        table = tables[config.study_of("claims", rows[0]["id"]) or ""]
        if arguments.pin:
            for change in table.contradictions(rows):
                tqdm.write(change)
            table.record(rows)
        else:
            problems += table.contradictions(rows)
    problems += [problem for table in tables.values() for problem in table.stale()]

    if arguments.pin:
        for page, text in quoting_pages(config).items():
            write_text(page, text)
    if problems:
        print(*problems, sep="\n")
        sys.exit(
            "Mend these. If a change is meant, `make pin` records it and renews the stale rows; "
            "`make pin ARGS='--nearby all'` renews every row."
        )
    print(f"{len(verdicts)} claims have their pinned verdicts and rows, and reject their controls.")


if __name__ == "__main__":
    main(parser.parse_args())
