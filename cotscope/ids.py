"""The ids that cotscope makes for traces."""


def id_from(digest: str) -> str:
    """Always with a letter, which tells it from an id that someone chose, such as a date."""
    return f"a{digest[1:12]}" if digest[:12].isdigit() else digest[:12]
