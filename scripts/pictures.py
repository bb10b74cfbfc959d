"""Make the manual's small pictures from a run's figures.

They are each study's `picture`, and any other that docs/images/ already has.
"""

import sys
from argparse import ArgumentParser
from pathlib import Path

from PIL import Image

from timingnets.config.loading import load_config
from timingnets.core import sources
from timingnets.core.files import write_text
from timingnets.errors import InputError
from timingnets.report.quoted import IMAGES, quoting_pages

MOST_PIXELS, COLOURS = (1000, 1300), 128

parser = ArgumentParser(description=__doc__)
parser.add_argument("folder", nargs="?", type=Path, default=Path("results/figures"))


def shrink(figure: Path, picture: Path) -> None:
    image = Image.open(figure).convert("RGB")
    image.thumbnail(MOST_PIXELS, Image.Resampling.LANCZOS)
    # The octree would turn white to grey, and the median cut lose thin lines' colours.
    image.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1).save(picture, optimize=True)
    print(f"{picture.name}: {picture.stat().st_size // 1000} kB")


def main(folder: Path) -> None:
    config = load_config(sources.workflow_root())
    names = {study.about.picture for study in config.studies.values()}
    names |= {picture.stem for picture in (config.root / IMAGES).glob("*.png")}
    for figure in sorted(folder.glob("*.png")):
        if figure.stem in names:
            shrink(figure, config.root / IMAGES / figure.name)
    for page, text in quoting_pages(config).items():
        write_text(page, text)


if __name__ == "__main__":
    try:
        main(parser.parse_args().folder)
    except InputError as error:
        sys.exit(f"Error: {error}")
