"""Where the database is when no one says, and how a suggested command names it."""

import os
import shlex
from pathlib import Path

DEFAULT_DB = Path("runs.db")
DB_VARIABLE = "COTSCOPE_DB"


def db_flag(path: Path) -> str:
    """What to append to a command so that it opens this database."""
    usual = path.absolute() == DEFAULT_DB.absolute() and not os.environ.get(DB_VARIABLE)
    return "" if usual else f" --db {shlex.quote(str(path))}"
