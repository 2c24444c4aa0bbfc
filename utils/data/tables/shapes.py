"""A cell's shape is its text with the digits masked.

A million prices have a handful of shapes, so every cell of a large file can be judged quickly.
"""

from collections.abc import Iterable

import numpy as np

MASK = "\x01"


def mask(text: str, spare: Iterable[str] = ()) -> str:
    """Mask each digit, except leading zeros and the digits of the words in `spare`."""
    data = text.encode()
    codes = np.frombuffer(data, np.uint8).copy()
    is_digit = codes - np.uint8(ord("0")) < 10
    hidden = is_digit & (codes != ord("0"))
    hidden[1:] |= is_digit[1:] & is_digit[:-1]
    for word in spare:
        if any(map(str.isdigit, word)):
            wanted = word.encode()
            start = data.find(wanted)
            while start >= 0:
                hidden[start : start + len(wanted)] = False
                start = data.find(wanted, start + 1)
    np.putmask(codes, hidden, ord(MASK))
    return codes.tobytes().decode()


def example(shape: str) -> str:
    """A value of this shape, without the spaces around it."""
    return shape.replace(MASK, "9").strip()
