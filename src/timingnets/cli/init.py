"""`timingnets init`."""

import shutil
from argparse import Namespace

from timingnets.cli.project import WORKFLOW_FILES
from timingnets.core import sources
from timingnets.errors import InputError


def main(arguments: Namespace) -> None:
    root, folder = sources.workflow_root(), arguments.folder
    found = (path for name in WORKFLOW_FILES for path in (root / name, *(root / name).rglob("*")))
    files = [path.relative_to(root) for path in found if path.is_file()]
    for file in files:
        if (folder / file).exists():
            raise InputError(f"{folder / file} exists already; nothing was copied")
    for file in files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(root / file, folder / file)  # without a read-only install's permissions
    print(f"Edit {folder / 'config' / 'config.yaml'}, then use `timingnets run` in {folder}.")
