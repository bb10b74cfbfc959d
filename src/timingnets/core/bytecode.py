"""Keep Python from running the old bytecode of an edited file.

Python trusts bytecode if the file has the same size and the same time in seconds. A quick edit or
`cp -p` can keep both, and the old code's results would then be named after the new source.
"""

import sys
import zlib
from importlib.machinery import FileFinder, SourceFileLoader


class _Loader(SourceFileLoader):
    def path_stats(self, path: str) -> dict[str, int]:
        source = self.get_data(path)
        return {"mtime": zlib.crc32(source), "size": len(source)}


def check_by_content(package: str) -> None:
    """In a clone's package folder, let each file's checksum stand for its time."""

    def finder(folder: str) -> FileFinder:
        if not f"{folder}/".startswith(f"{package}/"):
            raise ImportError
        return FileFinder(folder, (_Loader, [".py"]))

    # An install comes with bytecode that it may be unable to replace, and is not edited.
    if package.endswith("/src/timingnets"):
        sys.path_hooks.insert(0, finder)
        sys.path_importer_cache.pop(package, None)
