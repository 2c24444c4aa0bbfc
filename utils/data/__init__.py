"""The course's data sets, offline. data/README.md says where each one comes from."""

from typing import TYPE_CHECKING, Any

from utils.data.catalogue import load, names
from utils.data.from_sklearn import load_photo

if TYPE_CHECKING:
    from utils.data.tables import read_table

__all__ = ["load", "load_photo", "names", "read_table"]


def __getattr__(name: str) -> Any:
    """Import the table reader and its libraries on first use: most lessons never need them."""
    if name != "read_table":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from utils.data.tables import read_table

    return read_table
