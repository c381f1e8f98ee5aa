"""Kernels are plain Python functions that numba compiles once the work justifies it.

Compiling takes seconds and even loading numba takes half of one, while seven points need microseconds. So a kernel
runs in the interpreter until it meets a large job, or its small jobs add up, and is compiled from then on. Both tiers
run the same source.
"""

import hashlib
import inspect
import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")
Function = TypeVar("Function", bound=Callable[..., Any])

# Work is counted in inner-loop steps, each about a microsecond in the interpreter.
INTERPRETER_BUDGET = 200_000
LOADING_WORK = 10_000  # What loading one cached kernel costs, once numba is imported.

_lock = threading.Lock()
_unregistered: list[tuple[Callable[..., Any], dict[str, bool]]] = []
_eager: ContextVar[bool] = ContextVar("eager", default=False)
_patient = threading.Event()


def helper(function: Function) -> Function:
    """Let kernels call `function`. It may not allocate arrays, which frees it from counting references to them."""
    _unregistered.append((function, {"_nrt": False}))
    return function


def inlined(function: Function) -> Function:
    """A `helper` for hot loops, compiled into each of its callers."""
    _unregistered.append((function, {"_nrt": False, "forceinline": True}))
    return function


def allocating(function: Function) -> Function:
    """A function that kernels call and that may allocate arrays. Helpers cannot call it."""
    _unregistered.append((function, {}))
    return function


class Kernel(Generic[Parameters, Returned]):
    """An entry into compiled code. It releases the GIL, and checks no bounds."""

    def __init__(self, function: Callable[Parameters, Returned]) -> None:
        self._function = function
        self._dispatcher: Any = None
        self.compiled: Callable[Parameters, Returned] | None = None
        self._spent = 0

    def sized(self, work: int) -> Callable[Parameters, Returned]:
        """The form of this kernel that suits a job of about `work` steps."""
        if self.compiled is not None:
            return self.compiled
        if _eager.get() or self._spent + work >= INTERPRETER_BUDGET:
            return self._compile
        if not _patient.is_set():
            self._spent += work
            if self._spent >= LOADING_WORK and "numba" in sys.modules and self._is_cached:
                return self._compile
        return self._interpret

    @cached_property
    def _is_cached(self) -> bool:
        return any(self._folder.glob(f"*/*.{self._function.__name__}-*.nbc"))

    @property
    def _folder(self) -> Path:
        return cache_folder(Path(inspect.getfile(self._function)).parent)

    def _interpret(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Returned:
        with np.errstate(all="ignore"):  # Compiled arithmetic overflows silently too.
            return self._function(*args, **kwargs)

    def _compile(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Returned:
        with _lock:
            if self._dispatcher is None:
                if not self._is_cached:
                    logging.getLogger("kdgui").info("Compiling for this machine. This is done once, within a minute.")
                self._dispatcher = _dispatcher_for(self._function, self._folder)
        result: Returned = self._dispatcher(*args, **kwargs)
        # Published only now, so that small jobs on other threads do not queue behind the compiler.
        self.compiled = self._dispatcher
        return result


kernel = Kernel


@contextmanager
def compiling() -> Iterator[None]:
    """Compile every kernel that this thread uses inside the block, however small its job."""
    token = _eager.set(True)
    try:
        yield
    finally:
        _eager.reset(token)


def keep_interpreting(patient: bool) -> None:
    """While `patient`, small jobs never add up to a compilation: for use while something else is compiling."""
    if patient:
        _patient.set()
    else:
        _patient.clear()


@cache
def cache_folder(package: Path = Path(__file__).parent) -> Path:
    """Where the machine code of a package's kernels is kept.

    The name follows the source, because numba's own check misses an edit to a helper in another file.
    """
    from platformdirs import user_cache_path

    digest = hashlib.sha256()
    for source in sorted({*package.glob("*.py"), *Path(__file__).parent.glob("*.py")}):
        digest.update(source.read_bytes())
    return user_cache_path("kdgui") / "kernels" / digest.hexdigest()[:16]


def _dispatcher_for(function: Callable[..., Any], folder: Path) -> Any:
    import numba
    from numba.extending import register_jitable

    import_module("kdgui.index.intrinsics")
    while _unregistered:
        callee, options = _unregistered.pop()
        register_jitable(error_model="numpy", no_cfunc_wrapper=True, **options)(callee)

    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    usual_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)
    try:
        with suppress(RuntimeError):  # With nowhere to write, each process compiles for itself.
            dispatcher.enable_caching()
    finally:
        numba.config.CACHE_DIR = usual_folder
    return dispatcher
