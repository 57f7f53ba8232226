"""Runs one command with a time limit, and measures it."""

import contextlib
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

# A miscompiled loop that prints must not fill the disk.
MAX_FILE_BYTES = 1 << 30

Command = Sequence[str | Path]

AARCH64 = "aarch64-linux-gnu"
AARCH64_EMULATOR = ["qemu-aarch64", "-L", f"/usr/{AARCH64}"]


@dataclass(frozen=True)
class Outcome:
    status: str
    stdout: bytes
    stderr: bytes
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    @property
    def succeeded(self) -> bool:
        return self.status == "exit 0"

    def summary(self) -> str:
        """The status and the end of what the command complained of."""
        lines = self.stderr.decode(errors="replace").strip().splitlines()
        return "\n    ".join([self.status, *(line[:200] for line in lines[-4:])])


def run(command: Command, folder: Path, limit: float, environment: Mapping[str, str] | None = None) -> Outcome:
    """Whatever the command started ends with it."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        start = time.monotonic()
        child = subprocess.Popen([*emulator_for(folder / command[0]), *command],
                                 cwd=folder, env=environment, start_new_session=True,
                                 stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
        with contextlib.suppress(OSError):
            resource.prlimit(child.pid, resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
        timer = threading.Timer(limit, _end_group, [child.pid])
        timer.start()
        try:
            _, wait_status, usage = os.wait4(child.pid, 0)
        finally:
            timer.cancel()
            _end_group(child.pid)
        seconds = time.monotonic() - start
        code = child.returncode = os.waitstatus_to_exitcode(wait_status)
        status = f"exit {code}" if code >= 0 else f"signal {-code} ({signal.strsignal(-code)})"
        stdout.seek(0)
        stderr.seek(0)
        return Outcome("timeout" if seconds >= limit else status, stdout.read(), stderr.read(), seconds,
                       usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def emulator_for(program: Path) -> Command:
    """It is empty for a program that this machine runs itself."""
    with contextlib.suppress(OSError), program.open("rb") as file:
        header = file.read(20)
        if header.startswith(b"\x7fELF") and header.endswith(b"\xb7\0"):
            return AARCH64_EMULATOR
    return []


def require(program: str, package: str) -> Path:
    found = shutil.which(program)
    if found is None:
        print(f"{program} is not installed; on Debian: apt-get install {package}", file=sys.stderr)
        sys.exit(2)
    return Path(found)


def _end_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)
