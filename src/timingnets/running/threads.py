"""Stop work in other threads. Ctrl-C reaches only the main one."""

import ctypes
import threading
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


class Stoppable:
    """Whatever `run` is doing in any thread is interrupted by `close`."""

    def __init__(self) -> None:
        self._lock, self._is_closed = threading.Lock(), False
        self._busy: set[int] = set()

    def run(self, work: Callable[[], Value]) -> Value | None:
        try:
            with self._lock:
                if self._is_closed:
                    return None
                self._busy.add(threading.get_ident())
            try:
                return work()
            finally:
                with self._lock:
                    self._busy.discard(threading.get_ident())
        except KeyboardInterrupt:
            if not self._is_closed:  # the pool has called it in the main thread
                raise
            return None

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for thread in self._busy - {threading.get_ident()}:
                error = ctypes.py_object(KeyboardInterrupt)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), error)
