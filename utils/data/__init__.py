"""The course's data sets, offline. data/README.md says where each one comes from."""

from utils.data.catalogue import load, names
from utils.data.from_sklearn import load_photo
from utils.data.tables import read_table

__all__ = ["load", "load_photo", "names", "read_table"]
