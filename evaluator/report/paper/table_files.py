"""The table as CSV, Markdown, LaTeX, or HTML for a word processor. Users' names stay text in each."""

import re

import pandas as pd

from evaluator.report.paper.table import PaperTable
from evaluator.report.tables import safe_csv

_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
        "−": "$-$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
    }
)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def as_html(table: PaperTable) -> bytes:
    from evaluator.views.render import render  # only now, since it loads the templates

    return render("report/paper/table.html", table=table).encode()


def as_csv(table: PaperTable) -> bytes:
    """The cells alone, so that it stays a table."""
    heading, *rows = table.rows
    return safe_csv(pd.DataFrame(rows, columns=heading))


def as_markdown(table: PaperTable) -> bytes:
    def literal(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$@]", r"\\\g<0>", _one_line(text))

    heading, *rows = ([literal(cell) for cell in row] for row in table.rows)
    alignment = [":--", *["--:"] * (len(heading) - 1)]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in (heading, alignment, *rows))
    return f"**{literal(table.caption)}**\n\n{grid}\n\n{literal(' '.join(table.notes))}\n".encode()


def as_latex(table: PaperTable) -> bytes:
    def literal(text: str) -> str:
        return re.sub(r"(?<![^\s(])-(?=\d)", "$-$", _one_line(text).translate(_LATEX))

    heading, *rows = (f"    {' & '.join(map(literal, row))} \\\\" for row in table.rows)
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"  \centering\small",
        rf"  \caption{{{literal(table.caption)}}}",
        rf"  \begin{{tabular}}{{l{'r' * len(table.cells.columns)}}}",
        r"    \toprule",
        heading,
        r"    \midrule",
        *rows,
        r"    \bottomrule",
        r"  \end{tabular}",
        rf"  \par\smallskip\raggedright\footnotesize {literal(' '.join(table.notes))}",
        r"\end{table}",
    ]
    return "".join(f"{line}\n" for line in lines).encode()


TABLE_FORMATS = {".html": as_html, ".csv": as_csv, ".md": as_markdown, ".tex": as_latex}
