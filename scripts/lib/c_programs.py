"""Builds a C or C++ program and compares it with its recompiled forms."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from lib.builds import Build
from lib.compare import ENVIRONMENT, Behaviour, Subject, compare, install
from lib.pipeline import PATCHES
from lib.process import run
from lib.suite import Result, Verdict

HEADER = re.compile(r"/\* flags:([^;]*);(?: not:([^;]*);)? runs:(.+)\*/")
EMULATOR_REMARK = re.compile(rb"qemu: uncaught target signal.*\n")
LIMIT_SECONDS = 20


@dataclass(frozen=True)
class Program:
    source: Path
    flags: Sequence[str]
    runs: Sequence[str]
    unfit_builds: Sequence[str] = ()

    @staticmethod
    def read(source: Path) -> "Program":
        header = HEADER.match(source.read_text())
        if header is None:
            raise SystemExit(f'{source}:1: expected a comment such as /* flags: -lm; runs: "" "two arguments" */')
        return Program(source, shlex.split(header[1]), shlex.split(header[3]), (header[2] or "").split())

    def fits(self, build: Build) -> bool:
        """There is no C++ library for musl here."""
        unfit = [*self.unfit_builds, *(["*-musl*"] if self.source.suffix == ".cpp" else [])]
        return not any(fnmatch(build.name, pattern) for pattern in unfit)

    def observe(self, executable: Path) -> Behaviour:
        folder = executable.parent / "run"
        install(executable, folder / self.source.stem)
        seen = {}
        for arguments in self.runs:
            command = [f"./{self.source.stem}", *arguments.split()]
            outcome = run(command, folder, LIMIT_SECONDS, ENVIRONMENT)
            seen[f"status of {shlex.join(command)}"] = outcome.status.encode()
            seen[f"stdout of {shlex.join(command)}"] = outcome.stdout
            seen[f"stderr of {shlex.join(command)}"] = EMULATOR_REMARK.sub(b"", outcome.stderr)
        return seen

    def build(self, build: Build, folder: Path) -> Verdict | None:
        """Makes the folder's `original`, or says why not."""
        built = build.compile(self.source, self.flags, folder / "original")
        return None if built.succeeded else Verdict(folder.name, Result.FAILED, f"not built: {built.summary()}")

    def compare(self, folder: Path, stages: Sequence[str], repeat: str) -> list[Verdict]:
        original = folder / "original"
        expected = self.observe(original)
        if b"timeout" in expected.values():
            return [Verdict(folder.name, Result.FAILED, "the original does not end")]
        # An accidental crash would hide the rest of the program, so only a run with arguments may crash.
        if expected.get(f"status of ./{self.source.stem}", b"").startswith(b"signal"):
            return [Verdict(folder.name, Result.FAILED, "the original crashes")]
        unfit = [stage for stage in stages if stage in self.unfit_builds
                 or (stage in PATCHES and {"ReadableC", "patches"} & {*self.unfit_builds})]
        subject = Subject(folder.name, original, folder, self.observe, repeat)
        return [*compare(subject, expected, [stage for stage in stages if stage not in unfit]),
                *(Verdict(f"{folder.name} {stage}", Result.SKIPPED, "such C cannot say it") for stage in unfit)]
