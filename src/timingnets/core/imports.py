"""What a Python file imports, read from its syntax tree."""

import ast
from importlib.util import resolve_name


def names_imported(source: bytes, package: str) -> list[str]:
    """Dotted names that may be modules: `from a import b` gives both `a` and `a.b`.

    `package` is where relative imports start. After `import timingnets`, its attributes count
    too, since each loads a module on first use.
    """
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):  # importing the file will say what is wrong
        return []
    names: set[str] = set()
    ours = {"timingnets"}
    for node in nodes:
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
            ours.update(a.asname for a in node.names if a.name == "timingnets" and a.asname)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(package and package.split(".")):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            names.update([parent, *(f"{parent}.{alias.name}" for alias in node.names)])
    for node in nodes:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in ours:
            names.add(f"timingnets.{node.attr}")
    return sorted(names)
