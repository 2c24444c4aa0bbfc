"""The one interactive component. It knows matplotlib and widgets, and no machine learning."""

from utils.explorer.cells import remember
from utils.explorer.controls import Positions, choice, slider, switch
from utils.explorer.explorer import Explorer
from utils.explorer.frames import Draw, Scene
from utils.explorer.pointer import Pointer

__all__ = [
    "Draw",
    "Explorer",
    "Pointer",
    "Positions",
    "Scene",
    "choice",
    "remember",
    "slider",
    "switch",
]
