"""Recompiles a program from each stage, and compares what it does with what the original does."""

import itertools
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lib import pipeline
from lib.suite import Result, Verdict

# All that was seen of a program, by a label such as "stdout of ./switches".
Behaviour = dict[str, bytes]

ENVIRONMENT = {"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8", "TZ": "UTC"}


@dataclass(frozen=True)
class Subject:
    case: str
    original: Path
    folder: Path
    observe: Callable[[Path], Behaviour]
    repeat: str


def install(program: Path, place: Path) -> None:
    """Both versions run from one path, so that argv[0] and /proc/self/exe are the same."""
    place.parent.mkdir(exist_ok=True)
    place.unlink(missing_ok=True)
    place.hardlink_to(program)


def copy_in(program: Path, folder: Path, name: str = "original") -> Path:
    """Copies a system program without its set-user-id bit."""
    copy = shutil.copyfile(program, folder / name)
    copy.chmod(0o755)
    return copy


def compare(subject: Subject, expected: Behaviour, stages: Sequence[str]) -> list[Verdict]:
    unstable = _difference(expected, subject.observe(subject.original), subject.folder / "second-run")
    if unstable:
        return [Verdict(subject.case, Result.FAILED, f"the original disagrees with itself: {unstable}")]
    return [_compare_stage(subject, expected, stage) for stage in stages]


def _compare_stage(subject: Subject, expected: Behaviour, stage: str) -> Verdict:
    recompiled = subject.folder / stage
    outcome = pipeline.recompile(subject.original, recompiled, stage)
    (subject.folder / f"{stage}.log").write_bytes(outcome.stderr)
    if stage == "Root" and b"cannot be recompiled from Root" in outcome.stderr:
        return Verdict(f"{subject.case} {stage}", Result.SKIPPED, "it has exception handlers")
    if stage == "ReadableC" and b"from ReadableC: it is statically linked" in outcome.stderr:
        return Verdict(f"{subject.case} {stage}", Result.SKIPPED, "it is statically linked")
    if not outcome.succeeded:
        fault: str | None = f"not recompiled: {outcome.summary()}"
    elif not recompiled.is_file():
        fault = "not recompiled: exit 0, but no program was written"
    else:
        fault = _difference(expected, subject.observe(recompiled), recompiled)
    case = f"{subject.case} {stage}"
    if fault is None:
        return Verdict(case, Result.PASSED)
    repeat = f"{subject.repeat} --stage {stage}"
    (subject.folder / f"{stage}.repeat").write_text(repeat + "\n")
    kept = subject.folder.relative_to(pipeline.REPOSITORY)
    return Verdict(case, Result.FAILED, f"{fault}\n    kept in {kept}; repeat with: {repeat}")


def _difference(expected: Behaviour, actual: Behaviour, stem: Path) -> str | None:
    """Describes the first differences, and saves both sides of them all beside the stem."""
    labels = [label for label in expected | actual if expected.get(label) != actual.get(label)]
    if not labels:
        return None
    for suffix, side in [(".expected", expected), (".actual", actual)]:
        parts = [f"== {label}\n".encode() + side.get(label, b"(absent)") + b"\n" for label in labels]
        stem.with_suffix(suffix).write_bytes(b"".join(parts))
    return "\n    ".join(f"{label[:90]}: {_first_line(expected.get(label), actual.get(label))}" for label in labels[:4])


def _first_line(expected: bytes | None, actual: bytes | None) -> str:
    if expected is None or actual is None:
        return "unexpected" if expected is None else "missing"
    pairs = enumerate(itertools.zip_longest(expected.split(b"\n"), actual.split(b"\n")), start=1)
    number, (wanted, seen) = next((number, pair) for number, pair in pairs if pair[0] != pair[1])
    return f"line {number} should be {wanted!r:.100} but is {seen!r:.100}"
