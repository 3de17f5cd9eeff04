"""The exports that need no drawing, by the extension of the file that they go to."""

from collections.abc import Iterable

from sandbox.engine.running.objective import Metrics
from sandbox.errors import InputError, choose
from sandbox.workspace.document import Document

PICTURE_SUFFIXES = (".png", ".svg", ".pdf", ".gif")
SUFFIXES = (".onnx", ".py", ".csv", *PICTURE_SUFFIXES)
LEAST_SIDE, LONGEST_SIDE, MOST_OBLONG, LARGEST_FILM = 200, 8000, 5, (1920, 1080)


def require_size(suffix: str, width: int, height: int) -> None:
    if not (min(width, height) >= LEAST_SIDE and max(width, height) <= LONGEST_SIDE):
        raise InputError(
            f"each side of a picture must be from {LEAST_SIDE} to {LONGEST_SIDE:,} pixels"
        )
    if max(width, height) > MOST_OBLONG * min(width, height):
        raise InputError(f"one side of a picture can be at most {MOST_OBLONG} times the other")
    if suffix == ".gif" and width * height > LARGEST_FILM[0] * LARGEST_FILM[1]:
        raise InputError(
            "a film can have as many pixels as {} × {}, but no more".format(*LARGEST_FILM)
        )


def require_fitting(
    suffix: str, panel: str | None, framework: str | None, morph: bool, size: tuple[int, int] | None
) -> None:
    """An option that would do nothing is refused, because the user expects it to do something."""
    if suffix not in SUFFIXES:
        raise InputError(f"the name must end in one of {', '.join(SUFFIXES)}")
    if panel and suffix not in PICTURE_SUFFIXES:
        raise InputError("--panel applies only to pictures")
    if size and suffix not in PICTURE_SUFFIXES:
        raise InputError("--size applies only to pictures")
    if size:
        require_size(suffix, *size)
    if framework and suffix != ".py":
        raise InputError("--framework applies only to a name that ends in .py")
    if morph and suffix != ".gif":
        raise InputError("--morph applies only to a name that ends in .gif")
    if morph and panel and panel.lower() != "hidden":
        raise InputError("--morph applies only to the panel hidden")


def model_file(
    document: Document, suffix: str, framework: str = "numpy"
) -> tuple[bytes, list[str]]:
    """With notes on whatever its user has to know."""
    if suffix.lower() == ".onnx":
        from sandbox.formats.onnx.writing import to_onnx

        return to_onnx(document.state)
    from sandbox.formats.scripts.writing import FRAMEWORKS, script

    framework = choose(framework.lower().removeprefix("py"), FRAMEWORKS, "framework")
    return script(document.state, framework, document.title).encode(), []


def history_csv(history: Iterable[tuple[int, Metrics]]) -> bytes:
    from sandbox.formats.spreadsheets import to_csv

    rows = ((step, metrics.loss, metrics.held_out_loss) for step, metrics in history)
    return to_csv([("step", "loss", "held_out_loss"), *rows]).encode()
