"""Read what the jobs that judge claims have written."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from timingnets.errors import InputError
from timingnets.plan.job import main_file


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_text(encoding="utf-8"))
    except ValueError:
        raise InputError(f"{path} is damaged; delete it and run again") from None


def read_verdicts(results: Path, jobs: Iterable[str]) -> dict[str, Any]:
    """Each claim's own judgement and its control's."""
    files = (read_json(results / main_file("claims", name)) for name in jobs)
    return {claim: judged for file in files for claim, judged in file.items()}
