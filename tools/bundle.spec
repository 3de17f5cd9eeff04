# What goes into the folder. PyInstaller runs this for tools/bundle.py.

import os
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

ROOT = Path(SPECPATH).parent
sys.path.insert(0, str(ROOT))

from resources import manual_pages
from tools.licensing import collect_licences

ICON = Path(os.environ["BUNDLE_ICON"])
# Libraries import these only for features that the program does not use.
UNUSED_MODULES = [
    *("matplotlib", "scipy", "pandas", "torch", "jax", "sklearn", "numba", "cupy", "h5py", "IPython"),
    *("onnxruntime", "pytest", "hypothesis", "setuptools", "tkinter", "jinja2", "yaml", "rich"),
    *("PySide6.QtNetwork", "PySide6.QtUiTools", "PySide6.QtQml", "PIL._avif", "ssl", "readline"),
]
# Qt's software OpenGL, translations, QML, and plugins for hardware and desktops' themes.
UNUSED_FILES = re.compile(
    r"opengl32sw|translations|Qt6(Qml|Quick|Pdf|Network|VirtualKeyboard|EglF)|egldevice|evdev|tuio"
    r"|q(gtk3|eglfs|vnc|linuxfb|vkkhr|minimal|direct2d|pdf|tiff|webp)|virtualkeyboard|onnx.backend"
)
# Of a Linux system's own libraries, only those that a desktop may lack or that Python needs.
SYSTEM_LIBRARIES = ["libxcb-*", "libxkbcommon-x11*", "libffi*", "libbz2*", "liblzma*", "libcrypto*"]

resources = [path for path in (ROOT / "resources").rglob("*.*") if path.suffix not in (".py", ".pyc")]
own_data = [path for path in (ROOT / "sandbox").rglob("*.*") if path.suffix not in (".py", ".pyc")]
analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[
        *((str(path), str(path.parent.relative_to(ROOT))) for path in (*resources, *own_data)),
        *((str(path), "resources/docs") for path in manual_pages()),
    ],
    hiddenimports=[*collect_submodules("ui"), *collect_submodules("sandbox")],
    excludes=UNUSED_MODULES,
    # As files, so that the two programs share them.
    noarchive=True,
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(SYSTEM_LIBRARIES)
files = [entry for entry in analysis.binaries + analysis.datas if not UNUSED_FILES.search(entry[0])]
modules = {Path(name).parts[0].partition(".")[0] for name, _, _ in files}
libraries = [Path(source) for _, source, kind in files if kind == "BINARY"]
collect_licences(modules, libraries, ICON.with_name("licences"))

programs = [
    EXE(
        PYZ(analysis.pure),
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=has_console,
        icon=None if sys.platform == "linux" else str(ICON),
    )
    # The first opens the window alone, and the second is the command.
    for name, has_console in (("MLP Sandbox", False), ("mlp-sandbox", True))
]
COLLECT(*programs, files, name=os.environ["BUNDLE_NAME"])
