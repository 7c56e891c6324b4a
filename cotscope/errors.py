"""Failures that the user can act on. The command line prints them as one sentence."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


class CotscopeError(Exception):
    """The job could not be done. The message names the cause and the fix."""


class UsageError(CotscopeError):
    """The request itself is wrong, such as an unknown task."""


def unknown_name(what: str, name: str, known: Iterable[str]) -> UsageError:
    """An error for a mistyped name, with the nearest known one or else all of them."""
    names = sorted(known)
    nearest = get_close_matches(name.lower(), names, n=1)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."
    return UsageError(f"There is no {what} '{name}'. {hint}")


def refuse_unknown(what: str, given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise unknown_name(what, name, known)
