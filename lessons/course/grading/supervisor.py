"""Keep a worker process within limits of time and memory, and leave nothing of it behind."""

import atexit
import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, Any

import cloudpickle
import psutil

from lessons.algorithms.compiling import cache_folder
from lessons.exercises import catalog

MOST_MEMORY = 2 * 2**30
MARKER = "LESSONS_SCRATCH"  # inherited by whatever the worker starts, so that even an orphan can be found


class WorkerLost(Exception):
    """The worker crashed or had to be killed. The message completes "Your code ..."."""


class PlainUnpickler(pickle.Unpickler):
    """Reads numbers, strings, lists and dicts, and nothing that could run code."""

    def find_class(self, module: str, name: str) -> Any:
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def bare_environment(scratch: Path) -> dict[str, str]:
    """What Python needs in order to start, and none of the instructor's other variables."""
    needed = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    folders = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", MARKER), str(scratch))
    programs = [str(Path(sys.executable).parent), str(Path(sys.prefix, "Library", "bin")), os.defpath]
    settings = {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1", "PATH": os.pathsep.join(programs)}
    imports = os.pathsep.join(folder for folder in sys.path[1:] if folder)
    return needed | folders | settings | {"NUMBA_CACHE_DIR": str(cache_folder()), "PYTHONPATH": imports}


def forward_replies(stream: IO[bytes], replies: queue.Queue[Any]) -> None:
    with stream, contextlib.suppress(Exception):  # whatever a dying process leaves in the pipe, it means the end
        while True:
            replies.put(PlainUnpickler(stream).load())
    replies.put(None)


class Supervisor:
    """Starts a worker in `scratch` when first asked, and again after losing one."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.process: Any = None

    def start(self) -> None:
        self.process = psutil.Popen(
            [sys.executable, "-P", "-m", "lessons.course.grading.worker", *catalog.added],
            cwd=self.scratch,
            env=bare_environment(self.scratch),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        atexit.register(self.stop)
        self.replies: queue.Queue[Any] = queue.Queue()
        threading.Thread(target=forward_replies, args=(self.process.stdout, self.replies), daemon=True).start()

    def family(self) -> list[psutil.Process]:
        try:
            return [self.process, *self.process.children(recursive=True)]
        except psutil.Error:
            return []

    def memory(self) -> int:
        with contextlib.suppress(psutil.Error):
            return sum(member.memory_info().rss for member in self.family())
        return 0

    def ask(self, method: str, *arguments: Any, seconds: float) -> dict[str, Any]:
        if self.process is None:
            self.start()
        with contextlib.suppress(OSError):  # a worker that has died is noticed below
            cloudpickle.dump((method, arguments), self.process.stdin)
            self.process.stdin.flush()
        deadline, reason = time.monotonic() + seconds, ""
        while not reason:
            try:
                if isinstance(reply := self.replies.get(timeout=0.05), dict):
                    return reply
                reason = "crashed Python, or made it exit"
            except queue.Empty:
                if self.memory() > MOST_MEMORY:
                    reason = f"used more than {MOST_MEMORY >> 30} GB of memory, and was stopped"
                elif time.monotonic() > deadline:
                    reason = "did not finish, and was stopped. Look for an endless loop"
        self.stop()
        raise WorkerLost(reason)

    def stop(self) -> None:
        if self.process is None:
            return
        atexit.unregister(self.stop)
        doomed = self.family()
        for other in psutil.process_iter():
            with contextlib.suppress(psutil.Error, OSError):
                doomed += [other] * (other.environ().get(MARKER) == str(self.scratch))
        for member in doomed:
            with contextlib.suppress(psutil.Error):
                member.kill()
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        self.process.wait()
        self.process = None
