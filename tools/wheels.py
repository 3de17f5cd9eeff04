"""Checks that no install needs a compiler: python -m tools.wheels

For each Python and each system, uv must find a set of versions that all have wheels.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

PROJECT = Path(__file__).parent.parent / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
# The oldest of each that the README promises, as uv names them.
SYSTEMS = {
    "Windows": "x86_64-pc-windows-msvc",
    "macOS 13, Apple": "aarch64-apple-darwin",
    "macOS 13, Intel": "x86_64-apple-darwin",
    "Linux, glibc 2.34": "x86_64-manylinux_2_34",
}
# The program alone, with ONNX, and as the README's test command installs it.
EXTRAS = ("", "onnx", "test")


def problem(python: str, system: str, extra: str) -> str:
    """Why there is no such set, if there is none."""
    command = [sys.executable, "-m", "uv", "pip", "compile", str(PROJECT), "--quiet"]
    command += ["--only-binary=:all:", f"--python={sys.executable}", f"--python-version={python}"]
    command += [f"--python-platform={SYSTEMS[system]}", *[f"--extra={extra}"] * bool(extra)]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    return " ".join(ended.stderr.split()) if ended.returncode else ""


def main() -> int:
    cases = list(product(PYTHONS, SYSTEMS, EXTRAS))
    with ThreadPoolExecutor(4) as pool:
        problems = list(pool.map(lambda case: problem(*case), cases))
    for (python, system, extra), text in zip(cases, problems, strict=True):
        if text:
            print(f"Python {python} on {system}, [{extra}]: {text}\n")
    print(f"{problems.count('')} of {len(cases)} installs need no compiler.")
    return int(any(problems))


if __name__ == "__main__":
    sys.exit(main())
