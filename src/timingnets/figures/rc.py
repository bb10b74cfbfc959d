"""A `style` as matplotlib's settings, with what only matplotlib can check."""

from contextlib import AbstractContextManager, suppress
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib import font_manager
from matplotlib.colors import ListedColormap, is_color_like, to_hex
from matplotlib.lines import Line2D

from timingnets.config.style import Style
from timingnets.core.text import read_text
from timingnets.errors import InputError, unknown
from timingnets.figures.adjusting import marks_of, recolour
from timingnets.figures.place import Place
from timingnets.figures.style import CATEGORIES, LINE_WIDTH, MARKER_SIZE, MORE_CATEGORIES
from timingnets.parameters import KeyedError

Rc = dict[Any, Any]
SMALLEST_TEXT = 6.0  # points
_FALLBACK_FONT = "DejaVu Sans"  # comes with matplotlib, and has the signs that others lack
_MOST_LISTED_COLOURS = 20  # a colour map with more is a scale, to be sampled

_OURS: Rc = {
    "axes.formatter.useoffset": False,
    "axes.labelpad": 2.5,
    "axes.prop_cycle": cycler(color=CATEGORIES),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlepad": 4,
    "figure.constrained_layout.h_pad": 0.035,
    "figure.constrained_layout.w_pad": 0.035,
    "legend.borderaxespad": 0.3,
    "legend.borderpad": 0.2,
    "legend.columnspacing": 1.2,
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.35,
    "pdf.fonttype": 42,  # embedded TrueType
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "timingnets",  # the same figure gives the same file
    **{f"{side}tick.major.{key}": 2.5 for side in "xy" for key in ("size", "pad")},
    **{f"{side}tick.minor.size": 1.5 for side in "xy"},
}
# Whatever a style file says: the size is final, and a user's text never reaches TeX.
_FIXED: Rc = {"savefig.bbox": "standard", "text.usetex": False, "figure.autolayout": False}


def rc_of(style: Style) -> Rc:
    """Ours, then the style's file, then its keys. The user's matplotlibrc has no say."""
    defaults = {key: value for key, value in mpl.rcParamsDefault.items() if key != "backend"}
    every = {name: getattr(style, name) for name in Style.model_fields}
    try:
        vet(style)
        filed = _filed(style)
    except KeyedError as error:
        raise InputError(f"style.{error.key}: {error}") from None
    every["font_size"] = filed.get("font.size", style.font_size)
    rc = defaults | _OURS | _as_rc(every) | filed | _as_rc(style.given()) | _FIXED
    return rc | {"savefig.dpi": style.dpi} if rc["savefig.dpi"] == "figure" else rc


def callers_rc(style: Style) -> Rc:
    """For axes that the caller made: their settings, and only what `style` gives over them."""
    ours = rc_of(style)
    keys = [*_filed(style), *_as_rc(style.given()), "text.parse_math", "axes.prop_cycle"]
    return {key: ours[key] for key in (*keys, "lines.linewidth", "lines.markersize")}


def drawing_with(rc: Rc) -> AbstractContextManager[None]:
    """Kinds draw with our own lines and colours, which `restyle` then changes all alike."""
    ours: Rc = {"lines.linewidth": LINE_WIDTH, "lines.markersize": MARKER_SIZE}
    ours["axes.prop_cycle"] = _OURS["axes.prop_cycle"]
    return mpl.rc_context(rc | ours)


def restyle(place: Place, rc: Rc) -> None:
    """Apply the palette, but not where the user chose a colour, and scale lines and markers."""
    palette = rc["axes.prop_cycle"].by_key().get("color", CATEGORIES)
    widths, sizes = rc["lines.linewidth"] / LINE_WIDTH, rc["lines.markersize"] / MARKER_SIZE
    if tuple(palette) != CATEGORIES:
        pairs = zip((*CATEGORIES, *MORE_CATEGORIES), palette, strict=False)
        chosen = set().union(*(part.chosen for part in (place, *place.parts)))
        recolour(marks_of(place) - chosen, {to_hex(old): new for old, new in pairs})
    for line in marks_of(place) if (widths, sizes) != (1, 1) else ():
        if isinstance(line, Line2D):
            line.set(linewidth=line.get_linewidth() * widths, ms=line.get_markersize() * sizes)
        elif isinstance(line, mpl.collections.LineCollection):
            line.set_linewidth([width * widths for width in line.get_linewidth()])  # type: ignore[union-attr]


def vet(style: Style) -> None:
    """Raise a KeyedError for a font, a colour or a style file that matplotlib cannot use."""
    _check_font("font", [style.font])
    palette = style.palette if isinstance(style.palette, list) else []
    for key, colours in ("palette", palette), ("colours", style.colours.values()):
        for colour in colours:
            if not is_color_like(colour):
                raise KeyedError(key, f'{colour!r} is no colour; write one as red or as "#0072B2"')
    for key, name in ("colour_map", style.colour_map), ("palette", style.palette):
        if isinstance(name, str) and name not in mpl.colormaps:
            raise KeyedError(key, unknown("colour map", name, mpl.colormaps))
    filed = _filed(style)
    for family in filed.get("font.family", [])[:1]:
        lists: Rc = {**mpl.rcParamsDefault, **filed}  # such as `serif` stand for lists of fonts
        _check_font("file", lists.get(f"font.{family}", [family]))


def _filed(style: Style) -> Rc:
    if style.file is None:
        return {}
    path = style.file.path()
    try:
        with TemporaryDirectory() as folder:  # matplotlib reads only files, and only plain UTF-8
            (plain := Path(folder, path.name)).write_text(read_text(path, 1_000_000), "utf-8")
            filed: Rc = dict(mpl.rc_params_from_file(plain, True, use_default_template=False))
    except (KeyError, ValueError) as error:
        raise KeyedError("file", f"matplotlib cannot read {path.name}: {error}") from None
    if not filed:
        raise KeyedError("file", f"{path.name} has no setting that matplotlib knows")
    filed.pop("backend", None)
    return {"font.family": ["sans-serif"]} | filed if "font.sans-serif" in filed else filed


def _check_font(key: str, choices: list[str]) -> None:
    fonts = font_manager.fontManager

    def found() -> bool:
        names = {font.name.lower() for font in fonts.ttflist}
        return any(choice.lower() in names for choice in choices)

    if not found():  # matplotlib lists the fonts once, and misses those installed since
        for path in {*font_manager.findSystemFonts()} - {font.fname for font in fonts.ttflist}:
            with suppress(OSError, RuntimeError):
                fonts.addfont(path)
    if not found():
        names = {font.name.lower(): font.name for font in fonts.ttflist}
        near = ", ".join(names[name] for name in get_close_matches(choices[0].lower(), names, 5, 0))
        raise KeyedError(key, f"the font {choices[0]!r} is not installed; the nearest are {near}")


def _as_rc(given: dict[str, Any]) -> Rc:
    rc: Rc = {}
    if size := given.get("font_size"):
        rc |= dict.fromkeys(("font.size", "axes.labelsize", "axes.titlesize"), size)
    small = given.get("small_size") or (size and max(size - 0.5, min(size, SMALLEST_TEXT)))
    if small:
        keys = ("xtick.labelsize", "ytick.labelsize", "legend.fontsize", "legend.title_fontsize")
        rc |= dict.fromkeys(keys, small)
    if large := given.get("title_size") or (size and size + 1):
        rc["figure.titlesize"] = large
    if font := given.get("font"):
        rc["font.family"] = list(dict.fromkeys([font, _FALLBACK_FONT]))
        if font != _FALLBACK_FONT:
            faces = {"rm": font, "it": f"{font}:italic", "bf": f"{font}:bold", "cal": font}
            rc |= {f"mathtext.{k}": face for k, face in (faces | {"fontset": "custom"}).items()}
    if width := given.get("axes_line_width"):
        ticks = (f"{side}tick.{kind}.width" for side in "xy" for kind in ("major", "minor"))
        rc |= dict.fromkeys(("axes.linewidth", *ticks), width)
    if palette := given.get("palette"):
        rc["axes.prop_cycle"] = cycler(
            color=_listed(palette) if isinstance(palette, str) else palette
        )
    plain = {
        "line_width": "lines.linewidth",
        "marker_size": "lines.markersize",
        "colour_map": "image.cmap",
        "dpi": "savefig.dpi",
        "maths": "text.parse_math",
    }
    return rc | {theirs: given[ours] for ours, theirs in plain.items() if ours in given}


def _listed(name: str) -> list[str]:
    scale = mpl.colormaps[name]
    if not isinstance(scale, ListedColormap) or scale.N > _MOST_LISTED_COLOURS:
        scale = scale.resampled(len(CATEGORIES) + 1)
    return [to_hex(scale(index)) for index in range(scale.N)]
