"""Run built-in studies, then compare their verdicts with the pinned ones, or pin them."""

import argparse
import subprocess
import sys
from pathlib import Path

from timingnets.config.loading import load_config
from timingnets.core import sources
from timingnets.core.files import write_text
from timingnets.jobs.verdict_files import read_verdicts
from timingnets.plan.outline import outline
from timingnets.plan.products import Plan
from timingnets.plan.robustness import table_paths
from timingnets.report.claims import claim_rows
from timingnets.report.pinned import brief_table, drift, faults, pin_file, pins_text, read_pins
from timingnets.report.quoted import quoting_pages

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("studies", nargs="*", help="by default, all")
parser.add_argument("--pin", action="store_true", help="record them, and rewrite the docs' results")
parser.add_argument("--cores", default="all")
arguments = parser.parse_args()

config = load_config(sources.workflow_root())
studies = arguments.studies or list(config.studies)
plan = Plan(config)
jobs = {name for study in studies for name in plan.claims_of(study)}
files = [f"results/claims/{name}.json" for name in sorted(jobs)]
run = [sys.executable, "-m", "timingnets.cli", "run", *files]
if subprocess.call([*run, "--cores", arguments.cores, "--quiet", "all"]):
    sys.exit("The run failed.")

verdicts = read_verdicts(Path("results"), jobs)
described = outline(config)
problems = []
for study in studies:
    own = [claim for claim in described["claims"] if claim["study"] == study]
    rows = claim_rows(described | {"claims": own}, verdicts, {})
    if arguments.pin:
        for row in rows:
            print(f"{row['verdict']:12} {row['id']}: {row['measured']}")
        write_text(pin_file(study), pins_text(rows))
        kept, fresh = table_paths(Path("results"), study)
        if fresh.exists() and all(
            i in fresh.read_text("utf-8") for i in plan.identities(study).values()
        ):
            write_text(kept, brief_table(fresh))
    problems += [*faults(rows), *drift(rows, read_pins(study))]
if arguments.pin:
    for page, text in quoting_pages(config).items():
        write_text(page, text)
if problems:
    print(*problems, sep="\n")
    sys.exit("Mend these. If a verdict is meant to change, `make pin` records it.")
print(f"{len(verdicts)} claims have their pinned verdicts, and reject their controls.")
