"""Data flows one way: a package imports only from the rows above its own, and only gui/ imports Qt."""

import ast
import re
import subprocess
import sys
from collections import Counter
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import networkx

import fqgview

ROWS = [
    {"errors"},
    {"limits", "paths", "plugins", "processes"},
    {"text"},
    {"mail"},
    {"quoting"},
    {"graph"},
    {"analysis"},  # It reaches summarizers and segmenters as plugins.
    {"closereading", "topics"},
    {"summarize"},
    {"library"},
    {"userdata"},
    {"present"},
    {"export", "evaluate"},
    {"services"},
    {"api"},
    {"gui"},
    {"cli"},
    {"__init__", "__main__"},
]
ROW_OF = {name: number for number, row in enumerate(ROWS) for name in row}
ROOT = Path(fqgview.__file__).parent
MODULES = {".".join(p.relative_to(ROOT.parent).with_suffix("").parts): p for p in sorted(ROOT.rglob("*.py"))}


def imports(module):
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (f"{source}.{alias.name}" for alias in node.names)


def package(name):
    return name.split(".")[1]


def test_packages_import_only_from_the_rows_above():
    upstream = [
        f"{module} imports {name}"
        for module in MODULES
        for name in imports(module)
        if name.startswith("fqgview.")
        and package(name) != package(module)
        and ROW_OF.get(package(name), -1) >= ROW_OF[package(module)]
    ]
    assert upstream == []


def test_no_modules_import_each_other_in_a_circle():
    """Also inside functions, and for types."""
    edges = [
        (module, target)
        for module in MODULES
        for name in imports(module)
        for target in {name, name.rpartition(".")[0]} & MODULES.keys()
    ]
    assert len(edges) > len(MODULES)
    assert [c for c in networkx.strongly_connected_components(networkx.DiGraph(edges)) if len(c) > 1] == []


def test_only_the_window_names_qt():
    users = {package(m) for m in MODULES if any(name.startswith("PySide6") for name in imports(m))}
    assert users == {"gui"}


def test_nothing_else_loads_qt_indirectly():
    names = [m.removesuffix(".__init__") for m in MODULES if package(m) not in ("gui", "__main__")]
    program = f"import sys, {', '.join(names)}; sys.exit('PySide6' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


def possessive_bodies(node):
    if isinstance(node, tuple) and node and node[0] is re._constants.POSSESSIVE_REPEAT:
        yield [str(code) for code, _ in node[1][2]]
    if isinstance(node, tuple | list | re._parser.SubPattern):
        for child in node:
            yield from possessive_bodies(child)


def test_a_group_that_repeats_possessively_is_atomic():
    """Before Python 3.11.5, as on Debian 12, `(?:ab+c)*+` keeps what a failed round has matched."""
    modules = (import_module(name) for name in MODULES if package(name) not in ("gui", "__main__"))
    patterns = {value for module in modules for value in vars(module).values() if type(value) is re.Pattern}
    safe = ["ATOMIC_GROUP"], ["ANY"], ["IN"], ["LITERAL"], ["NOT_LITERAL"]
    bodies = [(p, body) for p in patterns for body in possessive_bodies(re._parser.parse(p.pattern, p.flags))]
    assert bodies and [pattern for pattern, body in bodies if body not in safe] == []


def classes():
    bodies = (ast.parse(path.read_bytes()).body for path in MODULES.values())
    return [node for body in bodies for node in body if isinstance(node, ast.ClassDef)]


def test_public_classes_say_what_they_are():
    assert [node.name for node in classes() if node.name[0] != "_" and not ast.get_docstring(node)] == []


def test_no_two_classes_share_a_name():
    names = Counter(node.name for node in classes())
    assert [name for name, count in names.items() if count > 1] == []
