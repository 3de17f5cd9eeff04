"""ONNX, out and in. It needs the optional package `onnx`."""

from types import ModuleType

from sandbox.errors import InputError


def require_onnx() -> ModuleType:
    try:
        import onnx
    except ImportError:
        raise InputError("ONNX needs the extra [onnx]; to add it, run: pip install onnx") from None
    return onnx
