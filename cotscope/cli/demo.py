"""`cotscope demo`."""

from cotscope.cli.common import DEFAULT_DB, DbOption, JsonOption, database, print_json
from cotscope.db_path import db_flag

_NEXT_STEPS = """They came from real runs, and stay out of your own statistics. Try:
  cotscope browse --demo{db}
  cotscope stats --demo{db}
  cotscope report --demo -o demo.html{db}"""


def demo_command(db: DbOption = DEFAULT_DB, as_json: JsonOption = False) -> None:
    """Load real traces of small models, to try the other commands offline."""
    from cotscope.importers.demo import demo_entries
    from cotscope.importers.merge import Merge

    with database(db, create=True, rediagnose=False) as store:
        merge = Merge(store)
        merge.add(demo_entries())
    total, present = merge.fates.total(), merge.fates["present"]
    if as_json:
        print_json({"added": total - present, "present": present})
        return
    print(
        f"{db} already holds the {total} demo traces."
        if present == total
        else f"Loaded {total - present} demo traces into {db}."
    )
    print(_NEXT_STEPS.format(db=db_flag(db)))
