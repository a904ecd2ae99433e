"""`Shape`, the type of a field, with which text formats tell `7` from `"7"`."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal

from msgspec import inspect

Kind = Literal["unknown", "any", "text", "number", "boolean", "list", "record", "map"]

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_BOOLEANS = {"true": True, "false": False}
_CONSTANTS = {**_BOOLEANS, "null": None}


@dataclass(frozen=True)
class Shape:
    kind: Kind
    nullable: bool = False
    element: "Shape | None" = None
    fields: Mapping[str, "Shape"] = field(default_factory=dict)

    is_untyped: ClassVar[bool] = False

    @property
    def item(self) -> "Shape":
        """The shape of a list's items or a map's values."""
        return self.element or UNKNOWN

    @property
    def is_container(self) -> bool:
        return self.kind in ("list", "record", "map")

    def child(self, key: str) -> "Shape":
        return self.fields.get(key) or self.element or UNKNOWN

    def read(self, text: str) -> Any:
        """The scalar that `text` spells in this field. What does not fit stays text."""
        if self.kind == "boolean":
            return _BOOLEANS.get(text.lower(), text)
        return _number(text) if self.kind == "number" else text

    def spell(self, scalar: Any) -> str:
        return spell(scalar)

    def coerce(self, value: Any) -> Any:
        """`value` with every text in it read as its field's type."""
        if isinstance(value, dict):
            return {key: self.child(key).coerce(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.item.coerce(item) for item in value]
        return self.read(value) if isinstance(value, str) else value


UNKNOWN = Shape("unknown")


@dataclass(frozen=True)
class _Untyped(Shape):
    is_exact: bool = False
    by_name: Mapping[str, Shape] = field(default_factory=dict, repr=False, compare=False)

    is_untyped: ClassVar[bool] = True

    @property
    def item(self) -> Shape:
        return self.element or self

    def child(self, key: str) -> Shape:
        return self.by_name.get(key) or self.element or self

    def read(self, text: str) -> Any:
        if self.kind != "any":
            return text
        if text in _CONSTANTS:
            return _CONSTANTS[text]
        value = _number(text)
        return text if self.is_exact and str(value) != text else value

    def spell(self, scalar: Any) -> str:
        return "null" if scalar is None else spell(scalar)


def untyped(
    texts: Collection[str] = (), lists: Collection[str] = (), is_exact: bool = False
) -> Shape:
    """The shape of fields without a catalogue: numbers, booleans and null show by their spelling.

    `texts` and `lists` name the exceptions, at any depth. With `is_exact`, a number that would be
    written back differently, such as `1.50`, stays text.
    """
    by_name: dict[str, Shape] = {}
    plain = _Untyped("any", is_exact=is_exact, by_name=by_name)
    text = _Untyped("text", element=plain, by_name=by_name)
    by_name |= dict.fromkeys(texts, text)
    for name in lists:
        by_name[name] = _Untyped("list", element=text if name in texts else plain, by_name=by_name)
    return plain


def _number(text: str) -> Any:
    if match := _NUMBER.fullmatch(text):
        if not match.lastindex:
            return int(text)
        if math.isfinite(number := float(text)):
            return number
    return text


def spell(scalar: Any) -> str:
    """A scalar as text; the reverse of `Shape.read`. Null is the empty text."""
    if type(scalar) is str:
        return scalar
    if isinstance(scalar, bool):
        return "true" if scalar else "false"
    return "" if scalar is None else str(scalar)


def same(left: Any, right: Any) -> bool:
    """Equality that, unlike `==`, keeps 1, 1.0 and true apart."""
    if type(left) is not type(right):
        return False
    if isinstance(left, dict):
        return left.keys() == right.keys() and all(same(v, right[k]) for k, v in left.items())
    if isinstance(left, list):
        return len(left) == len(right) and all(map(same, left, right))
    return bool(left == right)


def shape_of(annotation: Any) -> Shape:
    return _shape(inspect.type_info(annotation))


def _shape(info: inspect.Type) -> Shape:
    match info:
        case inspect.Metadata():
            return _shape(info.type)
        case inspect.StrType():
            return Shape("text")
        case inspect.IntType() | inspect.FloatType():
            return Shape("number")
        case inspect.BoolType():
            return Shape("boolean")
        case inspect.LiteralType():
            return shape_of(type(info.values[0]))
        case inspect.ListType():
            return Shape("list", element=_shape(info.item_type))
        case inspect.DictType():
            return Shape("map", element=_shape(info.value_type))
        case inspect.StructType():
            return Shape("record", fields={f.encode_name: _shape(f.type) for f in info.fields})
        case inspect.UnionType():
            choices = [_shape(t) for t in info.types if not isinstance(t, inspect.NoneType)]
            if all(choice == choices[0] for choice in choices):
                return replace(choices[0], nullable=info.includes_none)
    return UNKNOWN
