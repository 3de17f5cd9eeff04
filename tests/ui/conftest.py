import gc

import pytest
from PySide6.QtCore import QEvent, QSettings

from resources import example_files
from sandbox.engine.state import State
from sandbox.formats import project
from sandbox.workspace.document import Document
from tests.ui.user import User
from ui import theme
from ui.app import prepare
from ui.cli import parser as cli
from ui.window.window import Window


@pytest.fixture
def command(capsys):
    """Runs the command line, and gives its exit status, output and error output."""

    def run(*arguments):
        status = cli.main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def application(qapp):
    prepare(qapp)
    theme.choose(theme.LIGHT)
    return qapp


@pytest.fixture
def sit_down(application, qtbot, tmp_path, monkeypatch):
    """Opens a window on a state, a document or the first example, and gives its user."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "home"))
    monkeypatch.setattr("ui.control.recovery.folder", lambda: tmp_path / "home" / "unsaved")
    windows = []

    def open_window(opened=None, path=None, size=(1440, 900)):
        opened = opened or project.load(example_files()[0])
        document = Document.of(opened) if isinstance(opened, State) else opened
        windows.append(window := Window(document, path))
        window.resize(*size)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        user = User(window, qtbot)
        user.wait()
        return user

    yield open_window
    for window in windows:
        window.recovery.close()
        window.controller.close()
        window.hide()
        window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    theme.choose(theme.LIGHT)
