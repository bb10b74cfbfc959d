"""Markdown and LaTeX behind one interface, so that each part of a paper is written once."""

import re
from collections.abc import Sequence

from timingnets.report.paper import tex_text

Column = tuple[str, float]  # its heading, and its share of the line's width

_MARKDOWN_SIGNS = str.maketrans({sign: f"\\{sign}" for sign in "\\`*_[]<>|$~^@&#{}"})
_FORMULA = re.compile(r"(\$[^$]+\$)")


class Markdown:
    """As GitHub and pandoc both read it. `text` escapes; all else takes what `text` returned."""

    suffix = "md"

    def text(self, text: str, maths: bool = False) -> str:
        """One line that shows `text` as it is. With `maths`, text between two `$` is a formula."""
        line = " ".join(text.split())
        parts = _FORMULA.split(line) if maths else [line]
        return "".join((self._escaped, self._formula)[i % 2](part) for i, part in enumerate(parts))

    def _formula(self, formula: str) -> str:
        return formula

    def _escaped(self, text: str) -> str:
        return text.translate(_MARKDOWN_SIGNS)

    def comment(self, text: str) -> str:
        return f"<!-- {' '.join(text.replace('>', ' ').split())} -->\n\n"

    def cite(self, keys: Sequence[str]) -> str:
        return f" [{'; '.join(f'@{key}' for key in keys)}]" if keys else ""

    def table(
        self, label: str, caption: str, columns: Sequence[Column], rows: Sequence[Sequence[str]]
    ) -> str:
        """A row of one cell is a heading."""
        rules = ["-" * max(3, round(60 * share)) for _, share in columns]  # pandoc's widths
        gap = [""] * (len(columns) - 1)
        body = ([f"**{row[0]}**", *gap] if len(row) == 1 else row for row in rows)
        lines = ([heading for heading, _ in columns], rules, *body)
        return f"Table: {caption}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def figure(self, name: str, formats: Sequence[str], title: str, caption: str) -> str:
        return f"![{title}](../../figures/{name}.png)\n\n**{title}** {caption}\n\n"

    def figures(self, figures: str) -> str:
        return figures


class Latex(Markdown):
    """It needs the packages graphicx and longtable, which every TeX has."""

    suffix = "tex"

    def _escaped(self, text: str) -> str:
        return tex_text.as_text(text)

    def _formula(self, formula: str) -> str:
        return tex_text.as_formula(formula)

    def comment(self, text: str) -> str:
        return f"% {' '.join(text.split())}\n"

    def cite(self, keys: Sequence[str]) -> str:
        return rf"~\cite{{{','.join(keys)}}}" if keys else ""

    def table(
        self, label: str, caption: str, columns: Sequence[Column], rows: Sequence[Sequence[str]]
    ) -> str:
        def line(cells: Sequence[str]) -> str:
            if len(cells) == 1:
                heading = rf"\rule{{0pt}}{{3ex}}\textbf{{{cells[0]}}}"
                return rf"\multicolumn{{{len(columns)}}}{{l}}{{{heading}}} \\*"
            return " & ".join(rf"\raggedright {cell}" for cell in cells) + r" \tabularnewline"

        widths = "".join(rf"p{{\dimexpr {share}\linewidth-2\tabcolsep}}" for _, share in columns)
        head = rf"\hline {line([heading for heading, _ in columns])} \hline"
        lines = (
            r"\begingroup\footnotesize\setlength{\tabcolsep}{3pt}",
            r"\setlength{\LTcapwidth}{\linewidth}\renewcommand{\arraystretch}{1.3}",
            rf"\begin{{longtable}}{{{widths}}}",
            rf"\caption{{{caption}}}\label{{tab:{label}}} \\",
            rf"{head} \endfirsthead",
            rf"{head} \endhead",
            r"\hline \endfoot",
            *map(line, rows),
            r"\end{longtable}\endgroup",
        )
        return "\n".join(lines) + "\n"

    def figure(self, name: str, formats: Sequence[str], title: str, caption: str) -> str:
        file = f"{name}.{'pdf' if 'pdf' in formats else 'png'}"
        return (
            rf"\timingnetsdefine{{file}}{{{name}}}{{{file}}}" + "\n"
            rf"\timingnetsdefine{{caption}}{{{name}}}{{\textbf{{{title}}} {caption}}}" + "\n"
        )

    def figures(self, figures: str) -> str:
        return LOOKUP + _FIGURE_COMMANDS + tex_text.definitions_for(figures) + figures


# A name that the workflow no longer writes stops the manuscript from compiling.
LOOKUP = r"""\providecommand{\timingnetsdefine}[3]{%
  \expandafter\def\csname timingnets #1 #2\endcsname{#3}}
\providecommand{\timingnetsuse}[2]{\ifcsname timingnets #1 #2\endcsname
  \csname timingnets #1 #2\endcsname\else\PackageError{timingnets}{There is no #1 for #2}{}\fi}
"""
_FIGURE_COMMANDS = r"""\ifdefined\timingnetsbox\else\newsavebox{\timingnetsbox}\fi
\providecommand{\resultcaption}[1]{\protect\timingnetsuse{caption}{#1}}
\providecommand{\resultpicture}[1]{\edef\timingnetsfile{\timingnetsuse{file}{#1}}%
  \sbox{\timingnetsbox}{\expandafter\includegraphics\expandafter{\timingnetsfile}}%
  \ifdim\wd\timingnetsbox>\linewidth\resizebox{\linewidth}{!}{\usebox{\timingnetsbox}}%
  \else\usebox{\timingnetsbox}\fi}
\providecommand{\resultfigure}[2][htbp]{\begin{figure}[#1]\centering
  \resultpicture{#2}\caption{\resultcaption{#2}}\label{fig:#2}\end{figure}}
"""
Markup = Markdown
MARKDOWN, LATEX = Markdown(), Latex()
