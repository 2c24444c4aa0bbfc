"""The largest table that is read. Each limit is above a million rows of 20 columns."""

from utils.data.tables.messages import TableError

LIMITS = {
    "bytes": 600_000_000,
    "bytes once unpacked": 600_000_000,
    "bytes of unpacked sheets": 1_200_000_000,
    "rows": 2_000_000,
    "columns": 5_000,
    "cells": 25_000_000,
}


def check(measure: str, amount: int, advice: str = "Save a part of it as a new file.") -> None:
    if amount > LIMITS[measure]:
        raise TableError(
            f"The file is too large: it has more than {LIMITS[measure]:,} {measure}. {advice}"
        )
