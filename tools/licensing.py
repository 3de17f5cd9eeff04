"""The licences of all that a bundle holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from resources import FOLDER

# Qt's wheels carry no licence text of their own.
QT_TEXTS = Path(__file__).parent / "licences"
IS_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
NOTICE = """\
This folder holds MLP Sandbox with the parts below. Each one's licence is in the folder of its name.

{parts}

Qt and PySide6 are used, unchanged, under the GNU LGPL version 3. They are separate libraries in
_internal/PySide6, which you may replace with your own builds. Their source is at download.qt.io,
and the notices of the parts that Qt itself contains are at doc.qt.io/qt-6/licenses-used-in-qt.html.

The digits are from MNIST, by Yann LeCun and Corinna Cortes (CC BY-SA 3.0). The Palmer penguins are
by Allison Horst, Alison Hill and Kristen Gorman, with the Palmer Station LTER (CC0). The names are
from the 1990 United States census.
"""


def collect_licences(modules: set[str], libraries: list[Path], into: Path) -> None:
    """`modules` are the top-level ones. A part without a licence text stops the build."""
    owners = metadata.packages_distributions()
    # The programs themselves are PyInstaller's launcher.
    names = {"pyinstaller", *(name for module in modules for name in owners.get(module, ()))}
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    parts = {
        "Python": [path for home in homes for path in home.glob("LICENSE*")],
        "Inter": [FOLDER / "fonts" / "LICENSE.txt"],
        **dict(_of_package(name) for name in names - {"mlp-sandbox"}),
        **dict(_of_system(path) for path in libraries if path.parts[1] in ("usr", "lib")),
    }
    for part, texts in parts.items():
        if not texts:
            raise SystemExit(f"{part} has no licence text")
        (into / part).mkdir(parents=True)
        for at, text in enumerate(texts, start=1):
            is_alone = [each.name for each in texts].count(text.name) == 1
            shutil.copy(text, into / part / (text.name if is_alone else f"{at}-{text.name}"))
    listed = "\n".join(sorted(parts, key=str.lower))
    (into / "README.txt").write_text(NOTICE.format(parts=listed), encoding="utf-8")


def _of_package(name: str) -> tuple[str, list[Path]]:
    package = metadata.distribution(name)
    files = (file for file in package.files or () if file.suffix not in (".py", ".pyc"))
    texts = [Path(str(file.locate())) for file in files if IS_LICENCE.search(str(file))]
    is_qt = name.lower().startswith(("pyside6", "shiboken6"))
    return f"{name} {package.version}", sorted(QT_TEXTS.iterdir()) if is_qt else texts


def _of_system(library: Path) -> tuple[str, list[Path]]:
    """On Debian and its relatives."""
    owner = subprocess.check_output(["dpkg", "-S", library.resolve().name], text=True)
    package = owner.partition(":")[0]
    return package, [Path("/usr/share/doc") / package / "copyright"]
