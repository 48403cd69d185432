"""PDFium's functions on plain addresses.

A page takes thousands of calls, and making a pointer object for each would cost more than the calls themselves.
"""

import ctypes
from collections.abc import Callable, Iterable
from typing import Any

from numpy.typing import NDArray
from pypdfium2 import raw

Handle = int
"""The address of something in PDFium, valid while its page is open."""


class _Functions:
    """Each function of `pypdfium2.raw`, taking an address or `byref` for a pointer, and giving an address or 0."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function = getattr(raw, name)
        result = ctypes.c_size_t if _is_pointer(function.restype) else function.restype
        arguments = (ctypes.c_void_p if _is_pointer(argument) else argument for argument in function.argtypes)
        plain: Callable[..., Any] = ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))
        setattr(self, name, plain)
        return plain


def _is_pointer(kind: Any) -> bool:
    return hasattr(kind, "contents")


api = _Functions()


def call_for_each(function: Callable[..., Any], *columns: Iterable[Any]) -> None:
    """With one argument from each column, for a function that writes its results to addresses."""
    for _ in map(function, *columns):
        pass


def handle_of(wrapper: Any) -> Handle:
    """Of one of pypdfium2's objects."""
    return ctypes.addressof(wrapper.raw.contents)


def addresses(array: NDArray[Any]) -> range:
    """Of each entry along the first axis, for a function to write its result to."""
    return range(array.ctypes.data, array.ctypes.data + len(array) * array.strides[0], array.strides[0] or 1)
