"""MLP Sandbox without its window: build, load, train, inspect and save. No Qt is loaded.

>>> import sandbox
>>> xor = sandbox.build([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], hidden=[4]).train(3000)
>>> xor.predict([[0, 1], [1, 1]]).tolist()
[1, 0]
"""

from sandbox.analysis.report import LayerReport, Report
from sandbox.api.explanation import Explanation, Reason
from sandbox.api.making import build, import_from, load, new
from sandbox.api.marks import Marks, mark
from sandbox.api.project import Project, Run
from sandbox.errors import InputError

__all__ = [
    "Explanation",
    "InputError",
    "LayerReport",
    "Marks",
    "Project",
    "Reason",
    "Report",
    "Run",
    "build",
    "import_from",
    "load",
    "mark",
    "new",
]
__version__ = "0.2.0"
