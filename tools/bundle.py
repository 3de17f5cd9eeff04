"""Builds a folder that runs without Python, for the system that this runs on.

    pip install ".[onnx,tools]"
    python -m tools.bundle

It leaves the folder, and an archive of it, in dist/.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import PyInstaller.__main__

from sandbox import __version__

ROOT = Path(__file__).parent.parent
ICON_SIDE = 256


def draw_icon(path: Path) -> None:
    """PyInstaller makes each system's own kind of icon from it."""
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(ICON_SIDE, ICON_SIDE, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icons" / "app.svg")).render(painter)
    image.save(str(path))


def main() -> None:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    name, dist = f"mlp-sandbox-{__version__}-{system}", ROOT / "dist"
    with tempfile.TemporaryDirectory() as work:
        draw_icon(icon := Path(work) / "icon.png")
        os.environ |= {"BUNDLE_NAME": name, "BUNDLE_ICON": str(icon)}
        options = ["--noconfirm", "--log-level=WARN", f"--distpath={dist}", f"--workpath={work}"]
        PyInstaller.__main__.run([*options, str(ROOT / "tools" / "bundle.spec")])
        shutil.copy(icon, dist / name)
        shutil.copytree(
            Path(work) / "licences", dist / name / "licences", copy_function=shutil.copy
        )
    # Explorer opens only zips, and a zip would lose the links between Linux's libraries.
    kind = "zip" if system == "windows" else "xztar"
    archive = Path(shutil.make_archive(str(dist / name), kind, dist, name))
    print(f"{archive.name}: {archive.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
