"""`@kernel`: compile a plain Python loop with Numba, once, and keep the machine code on disk.

In hot loops an index is often wrapped in `np.uint64`. That changes no result, and spares Numba its test for an index
that counts from the end.
"""

import contextlib
import functools
import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import caching
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


def cache_folder() -> Path:
    """Where machine code is kept: as NUMBA_CACHE_DIR says, or beside the source, or in the user's cache folder."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(chosen).absolute()
    here = Path(__file__).parents[2]
    return here / "__pycache__" if os.access(here, os.W_OK) else platformdirs.user_cache_path("propose-and-suppress")


@functools.cache
def fingerprint(module_name: str) -> str:
    """A hash of Numba's version, of a module's source, and of every module of ours whose functions it imports."""
    module = sys.modules[module_name]
    sources = {value.__module__ for value in vars(module).values() if callable(value) and hasattr(value, "__module__")}
    imported = {name for name in sources if str(name).startswith("lessons.")} - {module_name}
    digest = hashlib.sha256(Path(str(module.__file__)).read_bytes())
    digest.update("".join([numba.__version__, *map(fingerprint, sorted(imported))]).encode())
    return digest.hexdigest()[:12]


class ShortLocator(caching._CacheLocator):
    """Tells Numba to keep a kernel in a folder named by its fingerprint.

    Numba's own choice adds a folder of 51 characters, and Windows allows a whole path only 260.
    """

    def __init__(self, function: Callable[..., Any], source: str) -> None:
        self.function = function
        self._py_file = source  # Numba's warnings name it

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> "ShortLocator":
        return cls(py_func, py_file)

    def get_cache_path(self) -> str:
        return str(cache_folder() / self.get_source_stamp())

    def get_source_stamp(self) -> str:
        return fingerprint(self.function.__module__)

    def get_disambiguator(self) -> str:
        return str(self.function.__code__.co_firstlineno)


class ShortNames(caching.CompileResultCacheImpl):
    _locator_classes = [ShortLocator]  # noqa: RUF012

    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        return super().get_filename_base(fullname.partition(".")[2], abiflags)  # the folder stands for the module


class KernelCache(caching.FunctionCache):
    """Where the disk refuses, each process compiles for itself. `lessons doctor` reports that."""

    _impl_class = ShortNames

    def _guard_against_spurious_io_errors(self) -> Any:
        return contextlib.suppress(OSError)


def kernel(function: Function, **options: Any) -> Function:
    """`numba.njit(cache=True)`, released from the GIL and safe across updates of the course.

    Numba notices an edit to a kernel's own file, but not to a kernel that it calls in another file. A cache folder
    named after both keeps old machine code from outliving its source.
    """
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A kernel whose body is pasted into its callers, which spares a hot loop the cost of passing arrays."""
    return kernel(function, inline="always")


def reordered(function: Function) -> Function:
    """A kernel that may add up its numbers in any order, and so several at a time.

    Without it, selective search measured about 50% slower.
    """
    return kernel(function, fastmath={"reassoc", "nnan", "nsz"})


def fused(function: Function) -> Function:
    """A kernel that may multiply and add in one instruction, which rounds once instead of twice.

    Without it, Gaussian Soft-NMS on 1,000 boxes of mixed sizes measured about 45% slower.
    """
    return kernel(function, fastmath={"contract"})


def pasted(function: Function) -> Function:
    """It stays plain Python, and is compiled into the body of any kernel that calls it.

    With ordinary calls, grouping measured about 15% slower, from counting the references to its arrays.
    """
    return cast(Function, register_jitable(forceinline=True, error_model="numpy")(function))
