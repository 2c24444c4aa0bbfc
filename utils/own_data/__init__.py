"""Takes a student's own table through lesson 18. docs/own-data.md is the manual."""

from utils.own_data.source import EXAMPLE
from utils.own_data.study import Study
from utils.own_data.uploading import upload

__all__ = ["EXAMPLE", "Study", "upload"]
