"""sqlite-utils, imported without numpy and pandas.

It loads both if they are installed, only to recognise their number types. cotscope stores none of those, and
they would take longer to load than `list` takes to run.
"""

import sys

_hidden = [name for name in ("numpy", "pandas") if name not in sys.modules]
sys.modules.update(dict.fromkeys(_hidden))  # type: ignore[arg-type]  # None makes an import fail
try:
    from sqlite_utils import Database, Migrations
finally:
    for _name in _hidden:
        del sys.modules[_name]

__all__ = ["Database", "Migrations"]
