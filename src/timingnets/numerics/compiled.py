"""The decorator for numba kernels, with a cache that cannot go stale."""

import hashlib
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.serialize import dumps
from numba.extending import intrinsic

from timingnets.core import footprints, sources, watching
from timingnets.core.cache import cache_root
from timingnets.core.files import replacing

Function = TypeVar("Function", bound=Callable[..., Any])

# For a function that writes LLVM instructions into the kernel that calls it.
instruction: Callable[[Callable[..., Any]], Any] = intrinsic
_PATIENCE_SECONDS = 60  # with another process's compiling


def kernel(function: Function, **options: Any) -> Function:
    """Compile `function` on first use, and keep the result outside the package.

    numba's own cache misses edits to a callee in another file, so the folder is named by the
    digest of all that the kernel's module imports, and by all that a plug-in has read. There is
    no fast-math: NaN stays NaN.
    """
    module = function.__module__
    # If a file has changed since this process began, the code it loaded may be either version.
    digests = {sources.digest([module], reread) for reread in (False, True)}
    root = cache_root() / "-".join(sorted(digests))
    users_choice, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(root)
    try:
        dispatcher = numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    finally:
        numba.config.CACHE_DIR = users_choice
    if dispatcher is not function:  # NUMBA_DISABLE_JIT returns the function itself
        versions = f"{numba.__version__}-{sys.implementation.cache_tag}"
        folder = root / versions / f"{module}.{function.__name__}-{code_mark(function)}"
        dispatcher._cache._cache_file = _CacheFiles(folder, repr(options), module)
        _compile_in_turn(dispatcher, folder)
    return cast(Function, dispatcher)


def code_mark(function: Callable[..., Any]) -> str:
    """Tells apart functions of one name in one file, wherever a comment has moved them to."""

    def parts(code: CodeType) -> list[Any]:
        constants = (c for c in code.co_consts if c is not function.__doc__ or c is None)
        inner = (parts(c) if isinstance(c, CodeType) else c for c in constants)
        return [code.co_code, code.co_names, *inner]

    return hashlib.sha256(repr(parts(function.__code__)).encode()).hexdigest()[:8]


def borrowing_kernel(function: Function) -> Function:
    """A kernel that allocates no arrays, and so need not count references to those it is given.

    The counting would cost more than the arithmetic where helpers pass tuples of arrays around.
    """
    return kernel(function, _nrt=False)


def inlined(function: Function) -> Function:
    """A small helper that only kernels call. It is compiled into each of them."""
    unwrapped = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}  # quicker to compile
    return cast(Function, numba.njit(forceinline=True, error_model="numpy", **unwrapped)(function))


@dataclass(frozen=True)
class _CacheFiles:
    """In place of numba's files, whose shared index needs locks, trusts file times and has no
    checksum. Each signature and processor has one file, which is written whole or not at all."""

    folder: Path
    options: str
    module: str

    def load(self, key: Any) -> Any:
        with suppress(OSError):
            content = path.read_bytes() if (path := self._path(key)) else b""
            if hashlib.sha256(content[32:]).digest() == content[:32]:
                kept_key, compiled = pickle.loads(content[32:])
                return compiled if kept_key == key else None
        return None

    def save(self, key: Any, compiled: Any) -> None:
        if path := self._path(key):
            content = dumps((key, compiled))
            with suppress(OSError), replacing(path) as temporary:  # a full cache is no fault
                temporary.write_bytes(hashlib.sha256(content).digest() + content)

    def flush(self) -> None:
        for path in self.folder.glob("*.nbc"):
            path.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path | None:
        """None for a user's code that no name would tell from its other versions."""
        if not watching.is_accounted_for([self.module]):
            return None
        read = footprints.contents(watching.footprint([self.module]))
        name = hashlib.sha256(f"{key!r}{self.options}{read}".encode()).hexdigest()[:20]
        return self.folder / f"{name}.nbc"


def _compile_in_turn(dispatcher: Any, folder: Path) -> None:
    """Of many jobs that start at once, one compiles and the others load what it wrote."""
    compile_alone = dispatcher.compile

    def compile_in_turn(signature: Any) -> Any:
        if any(folder.glob("*.nbc")):
            return compile_alone(signature)
        with global_compiler_lock, _turn(folder):
            return compile_alone(signature)

    dispatcher.compile = compile_in_turn


@contextmanager
def _turn(folder: Path) -> Iterator[None]:
    """Taking turns only saves work. So where there are no locks, as on NFS, go ahead without."""
    with ExitStack() as held:
        with suppress(OSError, ImportError):
            import fcntl  # which Windows lacks

            folder.mkdir(parents=True, exist_ok=True)
            lock = held.enter_context((folder / "lock").open("w"))
            for _ in range(20 * _PATIENCE_SECONDS):
                with suppress(BlockingIOError):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                time.sleep(0.05)
        yield
