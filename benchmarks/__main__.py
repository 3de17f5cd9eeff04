import argparse
import compileall
import importlib
import os
import platform
from importlib import metadata

PARTS = {
    "engine": "training beside plain NumPy, scikit-learn, PyTorch and JAX",
    "pictures": "the same on the digits",
    "window": "frame rates, drags, stalls and launch; needs a screen, real or virtual",
    "wide": "every other wait, at the usual size and at ten times that",
    "features": "tables, pictures and words by API, command and window; only when asked for",
    "homework": "marking a class; only when asked for",
    "explain": "how often planted faults are named and cured; only when asked for",
    "soak": "ten minutes at top speed; only when asked for",
}

parser = argparse.ArgumentParser(
    prog="python -m benchmarks", epilog="; ".join(f"{name}: {what}" for name, what in PARTS.items())
)
parser.add_argument(
    "parts", nargs="*", metavar="PART", default=["engine", "pictures", "window", "wide"]
)
parts = parser.parse_args().parts
if strangers := set(parts) - set(PARTS):
    parser.error(f"no such part: {', '.join(strangers)}")
# As an installed copy is, so that starting up is not timed with compiling.
for package in ("sandbox", "ui", "resources"):
    compileall.compile_dir(package, quiet=1)
versions = ", ".join(f"{name} {metadata.version(name)}" for name in ("numpy", "PySide6_Essentials"))
print(
    f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {versions}"
)
for part in parts:
    print(f"\n## {part}\n", flush=True)
    importlib.import_module(f"benchmarks.{part}").main()
