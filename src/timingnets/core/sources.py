"""Source files, ours and users': digests of them name results, and nothing is imported."""

import hashlib
import os
import sys
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from timingnets.core.cache import remembered
from timingnets.core.imports import names_imported

PACKAGE = Path(__file__).resolve().parents[1]

# These find code but compute nothing: following them would tie results to unrelated source.
_INDEXES = frozenset(
    {"timingnets", "timingnets.version"}
    | {f"timingnets.core.{name}" for name in ("registry", "plugins", "sources", "cache")}
)
_LIBRARY_FOLDERS = frozenset({"site-packages", "dist-packages"})


def workflow_root() -> Path:
    """The folder with the Snakefile: inside an installed wheel, or the checkout."""
    bundled = PACKAGE / "bundled"
    return bundled if bundled.is_dir() else PACKAGE.parents[1]


def prefer_in_new_processes(package: Path) -> None:
    """Have them import this copy of the package, even if another is installed."""
    paths = [str(package.parent), os.environ.get("PYTHONPATH", "")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def is_ours(module: str) -> bool:
    return module.partition(".")[0] == "timingnets"


def is_library(path: Path) -> bool:
    return not _LIBRARY_FOLDERS.isdisjoint(path.parts) or path.is_relative_to(
        Path(os.__file__).parent
    )


@cache
def package_files() -> dict[str, Path]:
    """Every module of this package."""
    files = {}
    for folder, below, names in os.walk(PACKAGE):
        below[:] = [name for name in below if name not in ("bundled", "__pycache__")]
        package = "timingnets" + folder.removeprefix(str(PACKAGE)).replace(os.sep, ".")
        for stem in (name[:-3] for name in names if name.endswith(".py") and name[0] != "."):
            module = package if stem == "__init__" else f"{package}.{stem}"
            files[module] = Path(folder, f"{stem}.py")
    return dict(sorted(files.items()))


def module_file(module: str) -> Path | None:
    if is_ours(module):
        return package_files().get(module)
    top, *inner = module.split(".")
    if not inner and (loaded := getattr(sys.modules.get(top), "__file__", None)):
        return Path(loaded) if Path(loaded).is_file() else None
    if top == "__main__" or top in sys.stdlib_module_names:
        return None
    try:
        spec = find_spec(top)
    except ValueError:  # made in memory
        return None
    if spec is None:
        return None
    folders = [Path(folder, *inner) for folder in spec.submodule_search_locations or ()]
    files = [file for base in folders for file in (base / "__init__.py", base.with_suffix(".py"))]
    if spec.origin and not inner:
        files = [Path(spec.origin)]
    return next((file for file in files if file.is_file()), None)


def digest(modules: Iterable[str], reread: bool = False) -> str:
    """Hash these modules and all that they import, other than libraries.

    Each file counts as this process first saw it, unless `reread`.
    """
    return _joined(closure(modules), reread)


def package_digest(reread: bool = False) -> str:
    return _joined(package_files(), reread)


def closure(modules: Iterable[str]) -> set[str]:
    """These modules and all that they import, other than libraries."""
    found: set[str] = set()
    pending = list(modules)
    while pending:
        module = pending.pop()
        if module not in found and module not in _INDEXES:
            found.add(module)
            pending.extend(
                _package_graph().get(module, ()) if is_ours(module) else _imports(module)
            )
    return found


def _joined(modules: Iterable[str], reread: bool) -> str:
    hashed = _hash.__wrapped__ if reread else _hash
    return hashlib.sha256(b"".join(map(hashed, sorted(modules)))).hexdigest()[:16]


def _text(module: str) -> bytes:
    path = module_file(module)
    return path.read_bytes() if path and path.exists() else b""


@cache
def _hash(module: str) -> bytes:
    # A checkout on Windows has other line ends, and the same code.
    return hashlib.sha256(module.encode() + b"\0" + _text(module).replace(b"\r\n", b"\n")).digest()


@cache
def _package_graph() -> dict[str, list[str]]:
    seen = package_digest()
    return remembered(
        f"imports-{seen}",
        lambda: {module: _imports(module) for module in package_files()},
        keep=lambda: package_digest(reread=True) == seen,
    )


@cache
def _imports(module: str) -> list[str]:
    path, parent = module_file(module), module.rpartition(".")[0]
    package = module if path and path.stem == "__init__" else parent
    names = [_public_names().get(name, name) for name in names_imported(_text(module), package)]
    followed = [name for name in names if is_ours(name) or not is_ours(module)]
    return [name for name in (*followed, parent) if name and _is_source(name)]


def _is_source(module: str) -> bool:
    path = module_file(module)
    return path is not None and (is_ours(module) or not is_library(path))


@cache
def _public_names() -> dict[str, str]:
    """The module behind each name that `timingnets` loads lazily."""
    names = names_imported((PACKAGE / "__init__.pyi").read_bytes(), "timingnets")
    members = (name.rpartition(".") for name in names if name not in package_files())
    return {f"timingnets.{member}": module for module, _, member in members}
