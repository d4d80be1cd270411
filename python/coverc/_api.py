"""The names that the package exports."""

from ._native import VERSION
from .errors import Diagnostic, Error, Label, NoSolution, SpecWarning, Stopped
from .matrices import (
    covers,
    covers_bool,
    from_matrix,
    from_options,
    get_all_solutions,
    get_exact_cover,
    get_solution_count,
)
from .model import Model, Size
from .results import Claim, Claims, Clues, Possible
from .settings import Progress, Settings
from .solution import Item, Option, Penalty, Score, Solution
from .spec import Extreme, Param, Reading, Spec, compile, example, load

__version__ = VERSION

__all__ = [
    "Claim",
    "Claims",
    "Clues",
    "Diagnostic",
    "Error",
    "Extreme",
    "Item",
    "Label",
    "Model",
    "NoSolution",
    "Option",
    "Param",
    "Penalty",
    "Possible",
    "Progress",
    "Reading",
    "Score",
    "Settings",
    "Size",
    "Solution",
    "Spec",
    "SpecWarning",
    "Stopped",
    "compile",
    "covers",
    "covers_bool",
    "example",
    "from_matrix",
    "from_options",
    "get_all_solutions",
    "get_exact_cover",
    "get_solution_count",
    "load",
]
