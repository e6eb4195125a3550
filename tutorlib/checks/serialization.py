"""Serialize values as JSON, so that no code passes between processes."""

import sys
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from math import prod
from numbers import Integral, Real
from typing import Any

import numpy as np

MAX_BYTES = 4_000_000  # of one value: half a million floats in an array
MAX_DEPTH = 20
ITEM_BYTES = 24  # about what one number in a list takes


class TooLargeError(ValueError):
    """The value exceeds MAX_BYTES or MAX_DEPTH."""


@dataclass(frozen=True)
class Opaque:
    """A placeholder for an object that is not data, such as a fitted estimator."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


def encode_value(value: Any, max_bytes: int = MAX_BYTES) -> Any:
    """Convert `value`, of at most `max_bytes`, to JSON types. Iterators become lists."""
    return Encoder(max_bytes).encode(value, 0)


class Encoder:
    """Counts the bytes encoded, so that an infinite generator raises an error."""

    def __init__(self, remaining_bytes: int) -> None:
        self.remaining_bytes = remaining_bytes

    def consume_bytes(self, size: int) -> None:
        self.remaining_bytes -= size
        if self.remaining_bytes < 0:
            raise TooLargeError

    def encode(self, value: Any, depth: int) -> Any:
        self.consume_bytes(ITEM_BYTES)
        if depth > MAX_DEPTH:
            raise TooLargeError
        if value is None:
            return None
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, Integral) and int(value).bit_length() <= 64:
            return int(value)
        if isinstance(value, Real | Decimal):
            return float(value)
        if isinstance(value, str):
            self.consume_bytes(len(value))
            return str(value)
        return self.encode_container(value, depth + 1)

    def encode_container(self, value: Any, depth: int) -> Any:
        if is_loaded_instance(value, "pandas", "DataFrame"):
            columns = [column.to_numpy() for _, column in value.items()]
            parts = [list(value.columns), value.index.to_numpy(), columns]
            return {"table": self.encode(parts, depth)}
        if is_loaded_instance(value, "scipy.sparse", "sparray", "spmatrix"):
            if prod(value.shape) > self.remaining_bytes:
                raise TooLargeError
            value = value.toarray()
        if hasattr(type(value), "__array__") and not isinstance(value, complex):
            return self.encode_array(np.asarray(value), depth)
        if isinstance(value, complex):
            return {"complex": [float(value.real), float(value.imag)]}
        if isinstance(value, Mapping):
            return {"dict": self.encode(list(value.items()), depth)}
        if not isinstance(value, Collection | Iterator):
            return {"opaque": type(value).__name__[:80]}
        items = [self.encode(item, depth) for item in value]
        if isinstance(value, set | frozenset):
            return {"set": items}
        return {"tuple": items} if isinstance(value, tuple) else items

    def encode_array(self, array: np.ndarray, depth: int) -> Any:
        if array.dtype.kind in "biufc":
            self.consume_bytes(array.nbytes)
            data = b64encode(array.tobytes()).decode("ascii")
            return {"array": [array.dtype.str, list(array.shape), data]}
        items = [self.encode(item, depth) for item in map(unbox_scalar, array.flat)]
        return {"objects": [list(array.shape), items]}


def unbox_scalar(item: Any) -> Any:
    return item.item() if isinstance(item, np.generic) else item


def is_loaded_instance(value: Any, module: str, *names: str) -> bool:
    """`isinstance`, without importing `module` if it is not loaded."""
    loaded = sys.modules.get(module)
    return bool(loaded) and isinstance(value, tuple(getattr(loaded, n) for n in names))


def decode_value(data: Any, depth: int = 0) -> Any:
    """Return the value that `data` encodes. Forged data may raise any `Exception`."""
    if depth > MAX_DEPTH + 1:
        raise TooLargeError
    match data:
        case None | bool() | int() | float() | str():
            return data
        case list():
            return [decode_value(item, depth + 1) for item in data]
        case {"tuple": list(items)}:
            return tuple(decode_value(items, depth))
        case {"set": list(items)}:
            return {make_hashable(item) for item in decode_value(items, depth)}
        case {"dict": list(pairs)}:
            return {
                make_hashable(key): value for key, value in decode_value(pairs, depth)
            }
        case {"complex": [float(real), float(imaginary)]}:
            return complex(real, imaginary)
        case {"opaque": str(type_name)}:
            return Opaque(type_name[:80])
        case {"array": [str(dtype), list(shape), str(text)]} if dtype[1] in "biufc":
            flat = np.frombuffer(b64decode(text), np.dtype(dtype[:4]))
            return flat.reshape(validate_shape(shape)).copy()
        case {"objects": [list(shape), list(items)]}:
            flat = np.fromiter(decode_value(items, depth), object, len(items))
            return flat.reshape(validate_shape(shape))
        case {"table": list(parts)}:
            return build_dataframe(*decode_value(parts, depth))
    raise ValueError("data is not a result of encode_value.")


def validate_shape(shape: list[int]) -> list[int]:
    """Reject a `shape` such as (10**12, 0): it uses no memory, but is slow to iterate."""
    if prod(max(int(size), 1) for size in shape[:65]) > MAX_BYTES:
        raise TooLargeError
    return shape


def make_hashable(value: Any) -> Any:
    return frozenset(value) if isinstance(value, set) else value


def build_dataframe(
    names: list[Any], index: np.ndarray, columns: list[np.ndarray]
) -> Any:
    import pandas as pd

    # pandas would broadcast a scalar to the length of the index.
    if any(np.shape(column) != (len(index),) for column in columns):
        raise ValueError("The columns differ in length.")
    table = pd.DataFrame(dict(enumerate(columns)), index=index)
    return table.set_axis(names, axis="columns")
