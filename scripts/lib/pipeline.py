"""Drives ./pipeline, through its command line arguments alone."""

import argparse
import re
import sys
from pathlib import Path

from lib import worker
from lib.process import Command, Outcome, run

REPOSITORY = worker.REPOSITORY
LAUNCHER = REPOSITORY / "pipeline"
DEFINITION = REPOSITORY / "pipeline.yml"
LIMIT_SECONDS = 1800

KINDS = ["Root", "Isolated", "ABIEnforced", "CSVsPromoted", "StackPointerPromoted", "StackAccessesSegregated",
         "DecompiledC", "ReadableC"]
# Not a kind: StackAccessesSegregated from the pipe that declares plain allocas.
ALLOCAS = "Allocas"
LEGACY_ENTRY = "pipe: legacy-segregate-stack-accesses"
ALLOCAS_ENTRY = "pipe: segregate-stack-accesses"
# Not a kind: whatever `compile` reads in pipeline.yml.
DEFAULT = "default"
# Not a kind: the same, instrumented for AFL++.
AFL = "afl"
# Not kinds: the same, with every function or every second one replaced by its own ReadableC.
PATCHES = {"patches": 1, "some-patches": 2}


def stages() -> list[str]:
    """Every stage that pipeline.yml can compile."""
    text = DEFINITION.read_text()
    kinds = [kind for kind in KINDS if re.search(rf"\bto: {kind}\b", text)]
    return [*kinds, ALLOCAS] if LEGACY_ENTRY in text else kinds


def add_stage_option(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--stage", action="append", choices=[*KINDS, ALLOCAS, DEFAULT, AFL, *PATCHES, "all"],
                        metavar="STAGE", help=f"compile from this stage; repeatable: %(choices)s (default: {default})")


def chosen_stages(names: list[str]) -> list[str]:
    return stages() if "all" in names else list(dict.fromkeys(names))


def prepare() -> None:
    """Lets the launcher build once, before it is timed or run from several threads."""
    outcome = run([LAUNCHER, "--version"], REPOSITORY, LIMIT_SECONDS)
    if not outcome.succeeded:
        sys.exit(f"./pipeline does not start: {outcome.summary()}")


def invoke(arguments: Command, folder: Path, limit: float = LIMIT_SECONDS) -> Outcome:
    """Runs the launcher in the folder, with the folder's own cache."""
    return run([LAUNCHER, *_complete(arguments, folder, DEFINITION)], folder, limit)


def invoke_warm(arguments: Command, folder: Path, definition: Path = DEFINITION) -> Outcome:
    return worker.run(_complete(arguments, folder, definition), folder, LIMIT_SECONDS)


def recompile(original: Path, output: Path, stage: str) -> Outcome:
    folder = output.parent
    arguments: Command = ["run", "--target", "Executable", "--input", original, "-o", output]
    if stage == AFL:
        return invoke_warm([*arguments, "--flag", "afl"], folder)
    if stage in PATCHES:
        model = folder / "own-c/model.yml"
        model.unlink(missing_ok=True)
        outcome = invoke_warm(["run", "--target", "ReadableC", "--input", original, "-o", f"{folder}/own-c/"], folder)
        if outcome.succeeded:
            entries = _patchable_entries(folder / "own-c")[::PATCHES[stage]]
            outcome = invoke_warm(["patch", *entries, "--input", original, "--model", model], folder)
        return invoke_warm([*arguments, "--model", model], folder) if outcome.succeeded else outcome
    if stage == ALLOCAS:
        swapped = folder / "allocas.yml"
        swapped.write_text(DEFINITION.read_text().replace(LEGACY_ENTRY, ALLOCAS_ENTRY))
        return invoke_warm([*arguments, "--set", "compile.from=StackAccessesSegregated"], folder, swapped)
    return invoke_warm(arguments if stage == DEFAULT else [*arguments, "--set", f"compile.from={stage}"], folder)


def _patchable_entries(folder: Path) -> list[str]:
    """It leaves out the entry point and the functions with exception handlers."""
    declared = re.findall(r"(?m)(\w+)\((?![*(]).* LIFTED\((\w+)\);$", (folder / "program.h").read_text())
    return [f"0x{entry}" for name, entry in declared
            if name != "_start" and (file := folder / f"{name}.c").exists() and "TRY(" not in file.read_text()]


def _complete(arguments: Command, folder: Path, definition: Path) -> Command:
    return [*arguments, "-f", definition, "--cache", folder / "cache"]
