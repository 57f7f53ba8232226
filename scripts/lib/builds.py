"""The ways in which a C program is built before it is lifted."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from lib.process import AARCH64, Command, Outcome, require, run

COMPILERS = ["gcc", "clang"]
CPP_COMPILERS = {"gcc": "g++", "clang": "clang++", f"{AARCH64}-gcc": f"{AARCH64}-g++"}
LEVELS = ["O0", "O1", "O2", "O3", "Os"]
PLACEMENTS = {"pie": ("-fPIE", "-pie"), "nopie": ("-fno-pie", "-no-pie")}
# The flags of Ubuntu 24.04's and Fedora 42's packages that change the code or the link. Theirs share these.
HARDENING = ("-flto=auto", "-U_FORTIFY_SOURCE", "-D_FORTIFY_SOURCE=3", "-fstack-protector-strong",
             "-fstack-clash-protection", "-fcf-protection", "-fno-omit-frame-pointer", "-mno-omit-leaf-frame-pointer",
             "-Wl,-z,relro", "-Wl,-z,now", "-Wl,--as-needed")
# What Clang 14 refuses.
GCC_ONLY = {"-mtls-dialect=gnu2"}
X86_64_V3 = {"avx2", "bmi1", "bmi2", "f16c", "fma", "abm", "movbe"}
VARIANTS = {
    "noplt": ("-fno-plt",),
    "cet": ("-fcf-protection=full", "-Wl,-z,ibtplt"),
    "protector": ("-fstack-protector-all",),
    "frames": ("-fno-omit-frame-pointer", "-fstack-clash-protection"),
    "mixed": ("-Wl,-z,noseparate-code",),
    "now": ("-Wl,-z,now", "-Wl,-z,pack-relative-relocs"),
    "ubuntu": (*HARDENING, "-Wl,-Bsymbolic-functions"),
    "fedora": (*HARDENING, "-fexceptions", "-fasynchronous-unwind-tables", "-mtls-dialect=gnu2",
               "-Wl,-z,pack-relative-relocs", "-Wl,--build-id=sha1"),
    "lto": ("-flto",),
    "v3": ("-march=x86-64-v3",),
    "gold": ("-fuse-ld=gold",),
    "lld": ("-fuse-ld=lld",),
    "mold": ("-fuse-ld=mold",),
    "debug": ("-g",),
}
OTHER_LIBRARIES = {
    "gcc-O2-static": ("gcc", "-O2", "-static"),
    "clang-O2-static-pie": ("clang", "-O2", "-static-pie", "-fPIE"),
    "gcc-O2-musl": ("musl-gcc", "-O2"),
    "gcc-O2-musl-static": ("musl-gcc", "-O2", "-static"),
}
AARCH64_COMPILERS = {"gcc": (f"{AARCH64}-gcc",), "clang": ("clang", f"--target={AARCH64}")}
AARCH64_VARIANTS = {
    "nopie": ("-fno-pie", "-no-pie"),
    "v8.5": ("-march=armv8.5-a", "-mbranch-protection=standard", "-fstack-protector-strong", "-Wl,-z,now"),
    "static": ("-static",),
}
TOOLS = {"gcc": "gcc", "clang": "clang", "ld.gold": "binutils", "ld.lld": "lld", "ld.mold": "mold",
         "g++": "g++", "musl-gcc": "musl-tools", f"{AARCH64}-g++": f"g++-{AARCH64}", "qemu-aarch64": "qemu-user"}


@dataclass(frozen=True)
class Build:
    name: str
    command: tuple[str, ...]

    def variant(self, suffix: str, flags: tuple[str, ...]) -> "Build":
        taken = [flag for flag in flags if self.command[0] == "gcc" or flag not in GCC_ONLY]
        return Build(f"{self.name}-{suffix}", (*self.command, *taken))

    def compile(self, source: Path, flags: Command, output: Path) -> Outcome:
        compiler, *options = self.command
        if source.suffix == ".cpp":
            compiler, options = CPP_COMPILERS[compiler], [*options, "-std=gnu++17"]
        stripping = [] if "-g" in options else ["-s"]
        return run([compiler, *options, *stripping, "-w", "-o", output, source, *flags], output.parent, limit=300)


def all_builds() -> list[Build]:
    """Those whose programs this processor can run."""
    for tool, package in TOOLS.items():
        require(tool, package)
    runs_v3 = X86_64_V3 <= set(Path("/proc/cpuinfo").read_text().split())
    variants = {name: flags for name, flags in VARIANTS.items() if runs_v3 or name != "v3"}
    builds = []
    for level in LEVELS:
        for placement, flags in PLACEMENTS.items():
            for compiler in COMPILERS:
                plain = Build(f"{compiler}-{level}-{placement}", (compiler, f"-{level}", "-fuse-ld=bfd", *flags))
                builds.append(plain)
                if (level, placement) in [("O2", "pie"), ("O1", "nopie")]:
                    builds += [plain.variant(name, more) for name, more in variants.items()]
    builds += [Build(name, command) for name, command in OTHER_LIBRARIES.items()]
    for compiler, command in AARCH64_COMPILERS.items():
        for level in LEVELS:
            plain = Build(f"arm64-{compiler}-{level}", (*command, f"-{level}"))
            builds.append(plain)
            if level == "O2":
                builds += [plain.variant(name, more) for name, more in AARCH64_VARIANTS.items()]
    return builds


def add_build_option(parser: argparse.ArgumentParser, default: str = "all") -> None:
    parser.add_argument("--build", action="append", metavar="PATTERN",
                        help=f"these builds, such as gcc-O2-pie or 'clang-*-noplt'; repeatable (default: {default})")
