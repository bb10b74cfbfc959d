"""What a Python file does and imports, read from its syntax tree."""

import ast
from importlib.util import resolve_name


def bare_code(source: bytes) -> bytes:
    """The code without comments, docstrings or layout, the same in every version of Python."""
    try:
        return repr(_bare(ast.parse(source))).encode()
    except (SyntaxError, ValueError, RecursionError):  # importing the file will say what is wrong
        return source


def users_code(source: bytes) -> bytes:
    """As `bare_code`, unless the file may show its docstrings, as in a figure's title."""
    return source if b"__doc__" in source or b"getdoc" in source else bare_code(source)


def _bare(node: object) -> object:
    if isinstance(node, list):
        return [_bare(item) for item in node if not _is_docstring(item)]
    if not isinstance(node, ast.AST):
        return node
    # Each version of Python adds fields, which are empty in code that does not use them.
    fields = ((name, _bare(value)) for name, value in ast.iter_fields(node))
    return type(node).__name__, [field for field in fields if field[1] not in (None, [])]


def _is_docstring(node: object) -> bool:
    match node:
        case ast.Expr(ast.Constant(str())):
            return True
    return False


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
