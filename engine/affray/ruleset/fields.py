"""A sheet's field is declared once, with a `Key`, for reading, writing, `set`, the schema and the builder."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import fields

from affray.base.values import BadValue, Reader, read_table, schema_of, with_schema, written_as
from affray.fight.state import Setting

T = TypeVar("T", bound=Struct)


class Key(Struct, frozen=True, eq=False):
    """Makes a Struct's field a key of encounter files, as in `might: Annotated[int, Key(whole_number(0, 3))] = 0`."""

    read: Reader[Any]
    name: str = ""
    """The key, if that is not the field's own name."""
    write: Callable[[Any], object] | None = None
    """Turns the field's value into what `read` takes, if the usual way does not."""
    choices: Sequence[Setting] | None = None
    """What a random character may have, if not all that `read` takes."""
    in_builder: bool = True
    """Whether a new character has it. If not, the builder shows it on the page of further keys."""
    about: str = ""
    """What the builder and the schema say of it."""

    @property
    def reader(self) -> Reader[Any]:
        if not self.about:
            return self.read
        return with_schema({**schema_of(self.read), "description": self.about}, partial(self.read))


@cache
def declared(struct: type[Struct]) -> dict[str, tuple[str, Key]]:
    """Return the field and the declaration behind each of a Struct's keys."""
    found = {}
    for field in fields(struct):
        for note in getattr(field.type, "__metadata__", ()):
            if isinstance(note, Key):
                found[note.name or field.name] = field.name, note
    return found


def keys_of(struct: type[Struct]) -> dict[str, Reader[Any]]:
    """Return the reader of each of a Struct's keys."""
    return {name: key.reader for name, (_, key) in declared(struct).items()}


def by_field(struct: type[Struct], values: Mapping[str, Any]) -> dict[str, Any]:
    """Return values that were read by key, under the names of their fields."""
    keys = declared(struct)
    return {keys[key][0] if key in keys else key: value for key, value in values.items()}


def struct_of(struct: type[T], **defaults: Any) -> Reader[T]:
    """Return a reader of a table of the Struct's keys. `defaults` fill fields that have no default of their own."""
    keys = keys_of(struct)
    required = [field.name for field in fields(struct) if field.required and field.name not in defaults]

    @written_as(keys)
    def read(raw: object) -> T:
        given = by_field(struct, read_table(raw, keys))
        if missing := [field for field in required if field not in given]:
            raise BadValue(f"needs a `{missing[0]}`")
        return struct(**defaults | given)

    return read


def written_fields(struct: Struct) -> dict[str, Any]:
    """Return a Struct as an encounter file would give it."""
    keys = declared(type(struct)).items()
    return {name: (key.write or _written)(getattr(struct, field)) for name, (field, key) in keys}


def _written(value: object) -> Any:
    if isinstance(value, Struct):
        return {key: item for key, item in written_fields(value).items() if item not in (None, "")}
    if isinstance(value, dict):
        return {key: _written(item) for key, item in value.items()}
    return [_written(item) for item in value] if isinstance(value, tuple) else value
