"""cotscope's own dataclasses to and from plain JSON values."""

import json
from collections.abc import Hashable, Mapping
from dataclasses import MISSING, fields
from functools import cache
from typing import Any, TypeVar, cast

T = TypeVar("T")


def plain(instance: Any) -> dict[str, Any]:
    """A dataclass's fields, less those at their default. Nested ones are left for `dumps`."""
    return {
        name: value
        for name, default in _defaults(instance.__class__)
        if (value := getattr(instance, name)) != default
    }


def dumps(value: Any) -> str:
    """One line of ASCII, so that no line separator or lone surrogate in model text can break a file."""
    return _ENCODER.encode(value)


def build(kind: type[T], value: Any) -> T:
    """The inverse of `plain`, checking every type. Raises ValueError that names the faulty field."""
    from pydantic import ValidationError

    try:
        built: T = _adapter(cast(Hashable, kind)).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    return built


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


@cache
def _defaults(kind: Any) -> tuple[tuple[str, Any], ...]:
    return tuple(
        (field.name, field.default if field.default_factory is MISSING else field.default_factory())
        for field in fields(kind)
    )


_ENCODER = json.JSONEncoder(default=lambda value: dict(value) if isinstance(value, Mapping) else plain(value))
