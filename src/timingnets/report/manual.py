"""The docs as HTML, which the gallery carries so that its links work offline, wherever it goes."""

import posixpath
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from timingnets.core import sources
from timingnets.core.cache import remembered
from timingnets.plan.gallery import manual_files

Page = tuple[str, str]  # its title and its body


def manual(digest: str) -> tuple[dict[str, Page], dict[str, bytes]]:
    """The pages, and the other files that they link to, by path. `digest` covers them all."""
    return remembered(f"manual-{digest}-{sources.digest([__name__])}", _render)


def _render() -> tuple[dict[str, Page], dict[str, bytes]]:
    from markdown_it import MarkdownIt  # slow to import, and seldom needed

    root, names = sources.workflow_root(), manual_files()
    markdown, pages = MarkdownIt("commonmark").enable("table"), {}
    linked = {name for name in names if name.startswith("docs/images/")}
    for name in (name for name in names if name.endswith(".md")):
        tokens = markdown.parse((root / name).read_text(encoding="utf-8"))
        headings = [i for i, token in enumerate(tokens) if token.type == "heading_open"]
        for index in headings:
            tokens[index].attrSet("id", _anchor(tokens[index + 1].content))
        for token in (child for block in tokens for child in block.children or ()):
            if token.type == "link_open":
                linked.update(_relink(token, name, names))
        body = markdown.renderer.render(tokens, markdown.options, {})
        # Whatever scrolls must be within reach of the keyboard.
        body = re.sub(r"<(pre|table)>", r'<\1 tabindex="0">', body)
        pages[_page(name)] = tokens[headings[0] + 1].content if headings else name, body
    return pages, {name: (root / name).read_bytes() for name in sorted(linked)}


def _relink(link: Any, page: str, names: Sequence[str]) -> list[str]:
    """Point a link at our copy of its target, and return the files to copy for it."""
    url = urlsplit(link.attrs["href"])
    if url.scheme or not url.path:
        return []
    target = posixpath.normpath(posixpath.join(posixpath.dirname(page), url.path))
    found = [name for name in names if name == target or name.startswith(f"{target}/")]
    if not found:  # such as the source code
        del link.attrs["href"]
    elif target.endswith(".md"):
        link.attrs["href"] = url._replace(path=_page(url.path)).geturl()
        return []
    return found


def _page(name: str) -> str:
    return f"{name.removesuffix('.md')}.html"


def _anchor(heading: str) -> str:
    """As GitHub makes them, since the docs are written for it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
