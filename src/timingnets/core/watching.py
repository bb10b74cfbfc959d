"""Watch plug-ins as they load and run, and keep the footprint of each of their files.

Python's audit events show most of what is read. For the rest, such as a test of whether a file
exists, a few functions are wrapped while a user's code runs. Whatever is seen is put down to the
users' files on the stack.
"""

import builtins
import importlib
import inspect
import os
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, wraps
from importlib.machinery import PathFinder
from importlib.util import resolve_name, source_from_cache
from pathlib import Path, PurePath
from types import CodeType, FrameType
from typing import Any

from timingnets.core import footprints, sources
from timingnets.core.cache import cache_root
from timingnets.core.footprints import Footprint
from timingnets.core.text import HAS_NUL
from timingnets.errors import InputError

_SYSTEM = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/lib/", "/usr/share/")
# These read and list the users' folders for ends of their own.
_BYSTANDERS = ("linecache", "importlib.metadata", "timingnets.core.sources", "numba")
_IMPORTING = ("importlib._bootstrap", "zipimport")
# Each job has its own, and the plan could never find them unchanged.
_JOBS_VARIABLE = re.compile(
    r"(SLURM|PBS|SGE|LSB|LSF|JOB|SNAKEMAKE|TIMINGNETS|CUDA)_.*|.*_THREADS|TMP|TMPDIR|TEMP|HOSTNAME"
)

_texts: dict[str, bytes] = {}  # each user's file that is followed, as it was imported
_noted: dict[str, Footprint] = {}  # by the same files
_written: set[str] = set()  # what plug-ins make themselves is none of their input
_thread = threading.local()
_lock, _wrapped, _watchers = threading.Lock(), ExitStack(), 0


def follow(file: str) -> None:
    """Watch the code of this file, which is about to be imported."""
    if file not in _texts:
        if b"\0" in (text := Path(file).read_bytes()):  # Python would not name the file
            raise InputError(f"{file}: {HAS_NUL}")
        _texts[file], _noted[file] = text, {f"code {file}": footprints.mark_of(f"code {file}")}


def is_followed(file: str) -> bool:
    return file in _texts


def forget_outdated(file: str, failed: bool) -> set[str]:
    """Stop following what has changed behind `file`, and all that imports it. Returns the files.

    `failed` is that `file` itself is to be imported in any case.
    """
    outdated = {own for own in _reached([file]) if _is_outdated(own) or (failed and own == file)}
    files = {other for other in _texts if outdated & _reached([other])}
    for other in files:
        del _texts[other], _noted[other]
    return files


def file_of(module: str) -> str:
    return str(getattr(sys.modules.get(module), "__dict__", {}).get("__file__", ""))


def footprint(modules: Iterable[str]) -> Footprint:
    """What these modules have used so far, beyond the source that their digest covers."""
    own = [module for module in modules if not sources.is_ours(module)]
    noted = footprints.joined(_noted[file] for file in _reached(map(file_of, own)))
    for module in sources.closure(own):
        if noted.get(item := f"code {file_of(module)}") != footprints.UNKNOWN:
            noted.pop(item, None)
    for kind, _, target in [item.partition(" ") for item in noted]:
        if kind == "file":
            noted.pop(f"named {target}", None)
    # The same plug-in in another folder has other files beside it.
    places = {f"module {name}": footprints.mark_of(f"module {name}") for name in own}
    return footprints.movable(noted | places) if noted else {}


def is_accounted_for(modules: Iterable[str]) -> bool:
    """Whether their digest and footprint tell these modules from every other version of them.

    They do not for a notebook's cells, or for a file that was edited after it was imported.
    """
    own = [module for module in modules if not sources.is_ours(module)]
    if not all(file_of(module) in _texts for module in own):
        return False
    is_edited = sources.digest(own) != sources.digest(own, reread=True)
    return not is_edited and not footprints.changed(footprint(own))


@contextmanager
def watching() -> Iterator[None]:
    global _watchers
    if not _texts:
        yield
        return
    with _lock:
        if not _watchers:
            _wrap_all()
        _watchers += 1
    try:
        yield
    finally:
        with _lock:
            _watchers -= 1
            if not _watchers:
                _wrapped.close()


def note_module(name: str) -> None:
    """The calling code uses this module, though another may have been the one to import it."""
    file = file_of(name)
    if file.endswith(".py") and _is_users(file) and name != "__main__" and (callers := _callers()):
        _refuse_namesakes(name, file)
        if file not in _texts:  # imported before any plug-in, perhaps from other text
            follow(file)
            _noted[file][f"code {file}"] = footprints.UNKNOWN
        _note_code(file, callers)


def _is_outdated(file: str) -> bool:
    is_edited = not Path(file).is_file() or Path(file).read_bytes() != _texts[file]
    return is_edited or bool(footprints.changed(_noted[file]))


def _reached(files: Iterable[str]) -> set[str]:
    found, pending = set(), list(files)
    while pending:
        if (file := pending.pop()) in _noted and file not in found:
            found.add(file)
            pending += (i.removeprefix("code ") for i in [*_noted[file]] if i.startswith("code "))
    return found


def _callers(direct: bool = False, through_imports: bool = False) -> list[str]:
    """The followed files that this call is for. If `direct`, no library may stand between."""
    files: list[str] = []
    frame = inspect.currentframe()
    while frame:
        module = _module_of(frame)
        if frame.f_code.co_filename in _texts:
            files.append(frame.f_code.co_filename)
        elif not files and (
            module.startswith(_BYSTANDERS if through_imports else _BYSTANDERS + _IMPORTING)
            or (direct and not _is_pythons(module))
        ):
            break
        if frame.f_code.co_name == "<module>":  # what a module reads as it loads is its own
            break
        frame = frame.f_back
    return files


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _is_pythons(module: str) -> bool:
    return module == __name__ or module.partition(".")[0] in sys.stdlib_module_names


def _is_users(path: str) -> bool:
    if path.startswith((*_SYSTEM, f"{sources.PACKAGE}/", f"{cache_root().absolute()}/")):
        return False
    return "__pycache__" not in path and not sources.is_library(Path(path))


def _absolute(given: Any) -> str:
    """Spelled as Python's importer would. Empty for what is no path, such as an open file."""
    is_path = isinstance(given, str | bytes | os.PathLike)
    return os.path.join(Path.cwd(), os.fsdecode(given)) if is_path else ""  # noqa: PTH118


def _note(item: str, callers: list[str]) -> None:
    new = [file for file in callers if item not in _noted[file]]
    if new and item.partition(" ")[2] not in _written:
        mark = footprints.mark_of(item)
        for file in new:
            _noted[file][item] = mark


def _note_path(kind: str, given: Any, direct: bool = False) -> None:
    if (callers := _callers(direct)) and (path := _absolute(given)) and _is_users(path):
        is_folder = kind != "listing" and os.path.isdir(path)  # noqa: PTH112, it never raises
        if path not in _texts and not is_folder:
            _note(f"{kind} {path}", callers)


def _note_code(file: str, callers: list[str]) -> None:
    for caller in callers:
        _noted[caller].setdefault(f"code {file}", _noted[file][f"code {file}"])


def _note_written(target: str) -> None:
    if target and _callers():
        _written.add(target)
        for noted in _noted.values():
            for kind in "file", "named", "exists", "variable":
                noted.pop(f"{kind} {target}", None)


def _refuse_namesakes(name: str, file: str) -> None:
    """Python has one module of each name, so one of two plug-ins would get the other's helper."""
    parent = name.rpartition(".")[0]
    for folder in getattr(sys.modules.get(parent), "__path__", ()) if parent else sys.path:
        spec = PathFinder.find_spec(name.rpartition(".")[2], [str(folder)])
        other = spec.origin if spec and spec.origin else file
        if other != file and _is_users(other) and Path(other).resolve() != Path(file).resolve():
            raise InputError(f"{file} and {other} are both called {name}; rename one of them")


def _opened(given: Any, _mode: Any, flags: int) -> None:
    if str(given).endswith(".nbi") and not flags & os.O_WRONLY:
        # Under `cache=True`, numba would keep the old values of a plug-in's constants.
        stem = Path(given).name.partition(".")[0]
        if any(Path(file).stem == stem for file in _texts) and not sources.is_library(Path(given)):
            raise FileNotFoundError(given)
    if not (callers := _callers(through_imports=True)) and not str(given).endswith(".pyc"):
        return
    path = _absolute(given)
    if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
        _note_written(path)
    elif path.endswith(f".{sys.implementation.cache_tag}.pyc") and "/__pycache__/" in path:
        source = source_from_cache(path)
        # Python trusts bytecode by size and time in seconds, which a quick edit keeps.
        if source in _texts or (callers and _is_users(source)):
            raise OSError("the source is to be read")
    elif path.endswith(".py") and _is_users(path) and Path(path).is_file():
        follow(path)
        _note_code(path, callers)
    elif path and _is_users(path):
        _note(f"{'named' if flags & os.O_RDWR else 'file'} {path}", callers)


def _executed(code: Any) -> None:
    """A library in C or Rust opens files unseen, so those that a plug-in spells out count too."""
    if getattr(code, "co_filename", None) in _texts:
        folders = Path(code.co_filename).parent, Path.cwd()
        for path in (folder / text for text in _strings(code) for folder in folders):
            is_data = footprints.NOT_DATA.isdisjoint(path.parts[len(Path.cwd().parts) :])
            if is_data and path.suffix != ".py" and os.path.isfile(path) and _is_users(str(path)):  # noqa: PTH113
                _note(f"named {path}", [code.co_filename])


def _strings(constant: Any) -> Iterator[str]:
    if isinstance(constant, str) and "." in constant:
        yield constant
    elif isinstance(constant, CodeType | tuple):
        for inner in constant.co_consts if isinstance(constant, CodeType) else constant:
            yield from _strings(inner)


def _started(_program: Any, arguments: Any, *_: Any) -> None:
    listed = arguments if isinstance(arguments, list | tuple) else [arguments]
    for argument in map(os.fsdecode, listed):
        for word in {argument, *argument.split()}:
            _note_path("named", word, direct=True)


_EVENTS: dict[str, Callable[..., None]] = {
    "open": _opened,
    "exec": _executed,
    "os.listdir": lambda folder: _note_path("listing", folder or "."),
    "os.scandir": lambda folder: _note_path("listing", folder or "."),
    "os.mkdir": lambda folder, *_: _note_written(_absolute(folder)),
    "os.rename": lambda _old, new, *_: _note_written(_absolute(new)),
    "os.putenv": lambda name, _: _note_written(os.fsdecode(name)),
    "os.system": lambda command: _started(None, command),
    "subprocess.Popen": _started,
    "sqlite3.connect": lambda database: _note_path("named", database),
    "ctypes.dlopen": lambda library: _note_path("named", library),
}


def _unwatched(note: Callable[..., None], *arguments: Any, **options: Any) -> None:
    """Taking a note reads files too."""
    if not getattr(_thread, "is_noting", False):
        _thread.is_noting = True
        try:
            note(*arguments, **options)
        finally:
            _thread.is_noting = False


@cache
def _listen() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if _watchers and event in _EVENTS:
            _unwatched(_EVENTS[event], *arguments)

    sys.addaudithook(hook)  # which lasts as long as the process


def _imported(
    module: Any,
    name: str,
    globals: Any = None,
    locals: Any = None,
    fromlist: Any = (),
    level: int = 0,
) -> None:
    if callers := _callers(direct=True):
        with suppress(ImportError):  # as the import itself has said
            parts = resolve_name("." * level + name, (globals or {}).get("__package__")).split(".")
            names = [".".join(parts[: end + 1]) for end in range(len(parts))]
            for used in (*names, *(f"{names[-1]}.{member}" for member in fromlist or ())):
                note_module(used)
            if module is None and names[-1] not in sys.modules:  # it may be there next time
                _note(f"module {names[-1]}", callers)


def _imported_by_name(module: Any, name: str, package: str | None = None) -> None:
    bare = name.lstrip(".")
    _imported(module, bare, {"__package__": package}, level=len(name) - len(bare))


def _spelled_out(text: str | None, *_parts: Any) -> None:
    """A path became text. Python's own functions go on to raise events, and others may not."""
    frame = inspect.currentframe()
    while frame and (_module_of(frame) == __name__ or frame.f_code.co_name == "__fspath__"):
        frame = frame.f_back
    if frame and not _is_pythons(_module_of(frame)):
        _note_path("named", text)


def _opened_hdf5(
    _: Any, _file: Any, name: Any = None, mode: str = "r", *_rest: Any, **_options: Any
) -> None:
    if mode in ("w", "w-", "x"):
        _note_written(_absolute(name))
    else:
        _note_path("file" if mode == "r" else "named", name)


def _looked_up(_value: Any, _environment: Any, name: Any) -> None:
    if isinstance(name, str) and not _JOBS_VARIABLE.fullmatch(name):
        callers = _callers(direct=True)
        # A copy of the whole environment, as for a subprocess, asks for no variable by name.
        if callers and any(os.fsencode(name) in text for text in [*_texts.values()]):
            _note(f"variable {name}", callers)


def _wrap_all() -> None:
    _listen()
    _wrap(importlib.import_module("h5py").File, "__init__", _opened_hdf5)
    _wrap(builtins, "__import__", _imported)
    _wrap(importlib, "import_module", _imported_by_name)
    _wrap(os, "stat", lambda _, path, **__: _note_path("exists", path, direct=True))
    _wrap(os.path, "join", _spelled_out)
    _wrap(PurePath, "__str__", _spelled_out)
    _wrap(type(os.environ), "__getitem__", _looked_up)


def _wrap(owner: Any, name: str, note: Callable[..., None]) -> None:
    """After each call, give `note` its result, which is None if it failed, and its arguments."""
    real = getattr(owner, name)

    @wraps(real)
    def noting(*arguments: Any, **options: Any) -> Any:
        result = None
        try:
            result = real(*arguments, **options)
            return result
        finally:
            if _watchers:
                _unwatched(note, result, *arguments, **options)

    setattr(owner, name, noting)
    _wrapped.callback(setattr, owner, name, real)
