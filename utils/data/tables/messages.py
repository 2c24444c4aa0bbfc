"""How the reader speaks to its user."""


class TableError(ValueError):
    """A file that cannot be read as it stands. The message says what to do."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [str(self)]
