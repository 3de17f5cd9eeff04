"""ONNX, out and in. It needs the optional package `onnx`."""

from types import ModuleType

from sandbox.errors import InputError


def require_onnx() -> ModuleType:
    try:
        import onnx
    except ImportError:
        raise InputError(
            "ONNX needs an extra: install the program again as mlp-sandbox[onnx] "
            "or, in a virtual environment, run: pip install onnx"
        ) from None
    return onnx
