"""Reads a user's own table, and says what it did. docs/reading-tables.md is the manual."""

from utils.data.tables.messages import TableError
from utils.data.tables.reading import Reading, read_table, read_with_notes

__all__ = ["Reading", "TableError", "read_table", "read_with_notes"]
