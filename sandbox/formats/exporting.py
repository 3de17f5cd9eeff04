"""The exports that need no drawing, by the extension of the file that they go to."""

from collections.abc import Iterable

from sandbox.engine.objective import Reading
from sandbox.engine.state import State
from sandbox.errors import InputError, choose

PICTURE_SUFFIXES = (".png", ".svg", ".pdf", ".gif")
SUFFIXES = (".onnx", ".py", ".csv", *PICTURE_SUFFIXES)
PANELS = ("network", "decision", "hidden", "gradients", "loss")


def require_known(suffix: str) -> None:
    if suffix.lower() not in SUFFIXES:
        raise InputError(f"the name must end in one of {', '.join(SUFFIXES)}")


def model_file(state: State, suffix: str, framework: str = "numpy") -> bytes:
    if suffix.lower() == ".onnx":
        from sandbox.formats.onnx.writing import to_onnx

        return to_onnx(state)
    from sandbox.formats.scripts import FRAMEWORKS, script

    return script(
        state, choose(framework.lower().removeprefix("py"), FRAMEWORKS, "framework")
    ).encode()


def history_csv(history: Iterable[tuple[int, Reading]]) -> bytes:
    from sandbox.formats.spreadsheets import to_csv

    rows = ((step, reading.loss, reading.held_out_loss) for step, reading in history)
    return to_csv([("step", "loss", "held_out_loss"), *rows]).encode()
