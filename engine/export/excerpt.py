"""Copies a function, with all the engine code that it calls, into source that can run alone.

The copy leaves out type annotations, unused methods, and checks that the run has already passed.
"""

import ast
import inspect
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from types import ModuleType


def excerpt(
    module: ModuleType, name: str, kept: Mapping[str, str], given: set[str]
) -> dict[str, str]:
    """The source of each import and definition by its name, each after those that it needs.

    `kept` says which entry of a table such as ACTIVATIONS to copy. The caller defines `given`.
    """
    attributes = {"__init__", "__call__"}
    found: dict[str, str] = {}

    def gather(module: ModuleType, name: str) -> None:
        lines, nodes = _top_level(module)
        if name in given or name not in nodes:  # a local, or a built-in
            return
        node = nodes[name]
        if isinstance(node, ast.ImportFrom) and node.level:
            gather(import_module("." * node.level + (node.module or ""), module.__package__), name)
            return
        source = "\n".join(_trimmed(node, lines, name, kept, attributes))
        if name in found:
            assert found[name].split("\n")[0] == source.split("\n")[0], f"{name} has two meanings"
            return
        for inner in ast.walk(ast.parse(source)):
            if isinstance(inner, ast.Name) and inner.id != name:
                gather(module, inner.id)
            elif isinstance(inner, ast.Attribute):
                attributes.add(inner.attr)
        found[name] = source

    known = 0
    while known < len(attributes):  # a method that turns out to be called may call others
        known = len(attributes)
        found.clear()
        gather(module, name)
    return found


@cache
def _top_level(module: ModuleType) -> tuple[list[str], dict[str, ast.stmt]]:
    source, nodes = inspect.getsource(module), dict[str, ast.stmt]()
    for node in ast.parse(source).body:
        match node:
            case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                nodes |= {alias.asname or alias.name: node for alias in aliases}
            case (
                ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.Assign(targets=[ast.Name(id=name)])
                | ast.AnnAssign(target=ast.Name(id=name))
            ):
                nodes[name] = node
    return source.splitlines(), nodes


def _trimmed(
    node: ast.stmt, lines: list[str], name: str, kept: Mapping[str, str], attributes: set[str]
) -> Iterator[str]:
    indent = " " * node.col_offset
    yield from (f"{indent}@{ast.unparse(each)}" for each in getattr(node, "decorator_list", ()))
    match node:
        case ast.ImportFrom():
            yield f"from {node.module} import {name}"
        case ast.Assign(value=table) | ast.AnnAssign(value=table) if name in kept:
            assert isinstance(table, ast.Dict)
            at = [getattr(key, "value", "") for key in table.keys].index(kept[name])
            yield f'{name} = {{"{kept[name]}": {ast.unparse(table.values[at])}}}'
        case ast.ClassDef():
            yield lines[node.lineno - 1]
            for member in node.body:
                is_method = isinstance(member, ast.FunctionDef)
                if not is_method or getattr(member, "name", "") in attributes:
                    yield from [""] * is_method
                    yield from _trimmed(member, lines, "", kept, attributes)
        case ast.FunctionDef():
            arguments = ast.parse(ast.unparse(node)).body[0].args  # type: ignore[attr-defined]
            for argument in ast.walk(arguments):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            yield f"{indent}def {node.name}({ast.unparse(arguments)}):"
            assert node.returns
            body = lines[node.returns.end_lineno : node.end_lineno]
            yield from (line for line in body if not line.lstrip().startswith("require_"))
        case _:
            yield from lines[node.lineno - 1 : node.end_lineno]
