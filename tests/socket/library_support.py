"""Builds C programs that see only libdiorama's header and the shared library."""

import subprocess

from support import BUILD, ROOT, SANITIZED

PROGRAMS = ROOT / "tests/socket/programs"
SANITIZERS = ["-fsanitize=address,undefined"] if SANITIZED else []


def output_of(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300, **options).stdout


def compile_program(folder, source):
    output_of("cc", "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", *SANITIZERS, source,
              f"-I{ROOT}/client/lib", f"-L{BUILD}", "-ldiorama", f"-Wl,-rpath,{BUILD}", "-o", folder / "program")
    return folder / "program"
