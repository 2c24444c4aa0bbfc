"""Write out a notebook's own functions, and all that they use, as a script that stands alone."""

import ast
import inspect
import pprint
import symtable
import sys
from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate
from typing import Any

from utils.data.tables import TableError


def definitions(*functions: Callable[..., Any]) -> dict[str, str | None]:
    """Code for each name that the functions need now, or None where none can be written."""
    found: dict[str, str | None] = {}

    def visit(name: str, notebook: dict[str, Any]) -> None:
        if name in found or name not in notebook:
            return
        value, found[name] = notebook[name], None
        if inspect.isfunction(value) and value.__globals__ is notebook:
            source = inspect.getsource(value).rstrip()
            if value.__name__ == name:
                for used in _globals_used(symtable.symtable(source, name, "exec")):
                    visit(used, notebook)
                del found[name]  # so that it follows what it uses
                found[name] = source
        else:
            found[name] = _import(name, value) or assignment(name, value)

    for function in functions:
        if function.__name__ not in getattr(function, "__globals__", {}):
            raise TableError("Hand over a function that a cell of this notebook defines with def.")
        visit(function.__name__, function.__globals__)
    return found


def assignment(name: str, value: Any) -> str | None:
    """`name = value`, if the value is made of plain numbers and text."""
    text = pprint.pformat(value, width=90, compact=True, sort_dicts=False)
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return None
    return f"{name} = " + text.replace("\n", "\n" + " " * (len(name) + 3))


def script(
    code: Mapping[str, str | None], choices: Mapping[str, Any], reading: str, run: list[str]
) -> str:
    """Imports, choices and functions; then the lines that read the file and run them."""
    if unwritable := [name for name, text in code.items() if text is None]:
        raise TableError(
            f"One of your functions uses {unwritable[0]}, which a script could not find. "
            "Make it inside that function, with pandas alone."
        )
    texts = [*filter(None, code.values())]
    imports = {"import pandas as pd", *(t for t in texts if t.startswith(("import ", "from ")))}
    functions = [text for text in texts if text.startswith(("def ", "@"))]
    constants = [text for text in texts if text not in imports and text not in functions]
    chosen = [str(assignment(name, value)) for name, value in choices.items()]
    opening = [
        '"""An analysis made in lesson 18 of Machine Learning, Step by Step."""',
        "\n".join(sorted(imports, key=lambda line: (line.startswith("from"), line))),
        "\n".join(constants + chosen),
    ]
    ending = "\n".join([reading.rstrip(), "", *run])
    return "\n\n\n".join(["\n\n".join(opening), *functions, ending]) + "\n"


def _globals_used(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced())
    for inner in scope.get_children():
        yield from _globals_used(inner)


def _import(name: str, value: Any) -> str | None:
    """The shortest import that gives `value` this name, unless it is the course's own."""
    is_module = inspect.ismodule(value)
    home = value.__name__ if is_module else getattr(value, "__module__", None) or "__main__"
    if home.partition(".")[0] in ("utils", "mlsteps", "__main__"):
        return None
    own_name = getattr(value, "__name__", None)
    alias = "" if own_name == name else f" as {name}"
    if is_module:
        return f"import {home}{alias}"
    for package in accumulate(home.split("."), "{}.{}".format):
        if isinstance(own_name, str) and getattr(sys.modules.get(package), own_name, None) is value:
            return f"from {package} import {own_name}{alias}"
    return None
