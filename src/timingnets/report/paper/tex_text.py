"""Text and formulas, spelled so that pdfLaTeX and BibTeX take them with no further packages."""

import re
import unicodedata
from functools import cache

from pylatexenc.latexencode import get_builtin_uni2latex_dict

_SIGNS = {sign: f"\\{sign}" for sign in "&%$#"} | {
    "_": r"\_\allowbreak{}",
    "[": "{[}",  # or else it would be an option of the `\\` before it
    "]": "{]}",
    "*": "{*}",
    "{": r"\textbraceleft{}",  # BibTeX counts `\{` as a brace
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "\N{PRIME}": r"\ensuremath{'}",
    "\N{DOUBLE PRIME}": r"\ensuremath{''}",
}
# For letters that pylatexenc lacks, such as those with two accents.
_ACCENTS = {
    **dict(zip("\u0300\u0301\u0302\u0303\u0304\u0307\u0308", "`'^~=.\"", strict=True)),
    **dict(zip("\u0306\u030a\u030c\u0323\u0327\u0328", "urvdck", strict=True)),
    "\u0326": "textcommabelow",
}
_ABOVE = 230  # Unicode's class of such accents
_ONLY_IN_T1 = re.compile(r"\\(k|dh|DH|th|TH|dj|DJ|ng|NG|guil\w+|quote\w+base)\b")
_OPENING_QUOTE = re.compile(r"""(?<![^\s(\[])("|'(?=.*'))(?=\S)""")
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_FROM_AMSMATH = {"text": r"\mbox", "dfrac": r"\frac", "operatorname": r"\mathrm"}


def as_text(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    text = _OPENING_QUOTE.sub(lambda quote: "\u201c" if quote[0] == '"' else "\u2018", text)
    return "".join(_SIGNS.get(sign) or _spelled(sign) for sign in text).replace("--", "-{}-")


def as_formula(formula: str) -> str:
    """Matplotlib's maths takes any sign as it is typed."""
    return "".join(map(_in_maths, re.sub(r"(?<!\\)([%#&])", r"\\\1", formula)))


def definitions_for(latex: str) -> str:
    r"""The commands in its formulas that Matplotlib has and LaTeX may lack, such as `\degree`."""
    formulas = re.findall(r"(?<!\\)\$.+?\$", latex)
    names = sorted({name for formula in formulas for name in _COMMAND.findall(formula)})
    meanings = {name: _FROM_AMSMATH.get(name) or _symbol(name) for name in names}
    return "".join(
        rf"\AtBeginDocument{{\providecommand{{\{name}}}{{{meaning}}}}}" + "\n"
        for name, meaning in meanings.items()
        if meaning and name not in _COMMAND.findall(meaning)
    )


def _symbol(name: str) -> str:
    from matplotlib.mathtext import get_unicode_index  # slow to import, and seldom needed

    try:
        spelled = _in_maths(chr(get_unicode_index(f"\\{name}")))
    except ValueError:
        return ""
    return spelled if spelled.isascii() and "\\" in spelled else ""


def _in_maths(sign: str) -> str:
    """In braces, so that it can be a subscript."""
    if sign.isascii():
        return sign
    spelled = as_text(sign)
    return spelled if spelled.startswith(r"\ensuremath") else rf"{{\mbox{{{spelled}}}}}"


def _accented(letter: str, marks: list[str]) -> str:
    """TeX puts only one accent on top of a letter, so a second is raised over it."""
    above = [mark for mark in marks if unicodedata.combining(mark) == _ABOVE]
    for mark in (*above[:1], *(mark for mark in marks if mark not in above)):
        letter = rf"\{_ACCENTS[mark]}{{{letter}}}"
    raised = (rf"\makebox[0pt][l]{{\raisebox{{.5ex}}{{\{_ACCENTS[m]}{{}}}}}}" for m in above[1:])
    return "".join(raised) + letter


@cache
def _spelled(sign: str) -> str:
    """In braces, which make it one letter for BibTeX. Other scripts are left for XeLaTeX."""
    if sign.isascii() or "CYRILLIC" in unicodedata.name(sign, ""):
        return sign
    command: str | None = get_builtin_uni2latex_dict().get(ord(sign))
    if command is None:
        command, *marks = list(unicodedata.normalize("NFD", sign))
        if not (command.isascii() and _ACCENTS.keys() >= set(marks)):
            return sign
        command = _accented(command, marks)
    if command.startswith(r"\ensuremath"):
        return command
    encoding = r"\fontencoding{T1}\selectfont" * bool(_ONLY_IN_T1.search(command))
    return f"{{{encoding}{command}}}"
