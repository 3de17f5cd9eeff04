"""The Python API. Its names are used from the top of the package: `sandbox.load`, and so on."""
