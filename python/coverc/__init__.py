"""A compiler and solver for exact cover and set cover problems.

>>> import coverc
>>> model = coverc.compile("param n = 2\\nitem a\\noption pick[k] for k in 1..n { a } cost k", n=5)
>>> model.solve().records()
[{'option': 'pick[1]', 'k': 1, 'cost': 1}]

`load` and `compile` give a `Model`, which answers the questions. `covers` and `get_exact_cover`
solve a problem that is given as lists of items or as a matrix.
"""

# The `coverc` command starts by importing this file, so it imports nothing until a name is used.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from ._api import *
    from ._api import __all__ as __all__
    from ._api import __version__ as __version__
else:

    def __getattr__(name: str) -> object:
        # A module that is half imported asks for `_native`, which must not import all the others.
        if name in ("__all__", "__version__") or not name.startswith("_"):
            from . import _api

            public = [*_api.__all__, "__all__", "__version__"]
            globals().update({each: getattr(_api, each) for each in public})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
