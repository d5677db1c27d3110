"""Writing a table for a journal in LaTeX, with the three rules of the package booktabs."""

import re

from lab.display.journals import JournalTable
from lab.text.normalise import squeeze

_NEEDS = r"% Needs \usepackage{booktabs} and, for Chinese, ctex or xeCJK under XeLaTeX."
_SIGNS = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break, a bare one would open an argument
    "]": "{]}",
    "*": "{*}",
} | {sign: "\\" + sign for sign in "&%$#_{}"}
# LaTeX's text fonts have no Greek, and would drop a method's β without an error.
_GREEK = {
    "α": r"$\alpha$",
    "β": r"$\beta$",
    "γ": r"$\gamma$",
    "δ": r"$\delta$",
    "ε": r"$\epsilon$",
    "θ": r"$\theta$",
    "λ": r"$\lambda$",
    "μ": r"$\mu$",
    "σ": r"$\sigma$",
    "τ": r"$\tau$",
}
_ESCAPES = str.maketrans(_SIGNS | _GREEK)
_HYPHEN_BEFORE_HYPHEN = re.compile("-(?=-)")  # LaTeX would join the two into a dash
# The hyphen of a negative number in escaped text, as both are in "{[}-0.2, -0.1{]}".
_MINUS = re.compile(r"(^| |\[\})-(?=\d)")


def to_latex(layout: JournalTable) -> str:
    """Return a booktabs tabular. The best score of each group is bold, and stars mark Holm's p."""
    alignments = ["r" if is_right else "l" for is_right in layout.right_aligned]
    if any(layout.stars) and layout.score_column is not None:
        alignments[layout.score_column] += r"@{\hspace{1.6em}}"  # room for the stars
    notes = [
        rf"\multicolumn{{{len(alignments)}}}{{l}}{{\footnotesize {_escaped(note)}}} \\"
        for note in layout.notes
    ]
    lines = [
        rf"\begin{{tabular}}{{{''.join(alignments)}}}",
        r"\toprule",
        _row([_escaped(heading) for heading in layout.headings]),
        r"\midrule",
        *_body(layout),
        r"\bottomrule",
        *notes,
        r"\end{tabular}",
    ]
    if layout.caption:
        caption = rf"\caption{{{_escaped(squeeze(layout.caption))}}}"
        lines = [r"\begin{table}", r"\centering", caption, *lines, r"\end{table}"]
    return "\n".join([_NEEDS, *lines])


def _body(layout: JournalTable) -> list[str]:
    """Return a line of LaTeX for each row under the headings."""
    score = layout.score_column
    lines = []
    for texts, is_best, stars in zip(layout.rows, layout.is_best, layout.stars, strict=True):
        cells = [_MINUS.sub(r"\1$-$", _escaped(text)) for text in texts]
        if score is not None and is_best:
            cells[score] = rf"\textbf{{{cells[score]}}}"
        if score is not None and stars:
            cells[score] += rf"\rlap{{$^{{{stars}}}$}}"  # of no width, so the digits line up
        lines.append(_row(cells))
    return lines


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _escaped(text: str) -> str:
    """Return LaTeX that shows the text as it is. Several lines become a small tabular."""
    lines = [squeeze(line).translate(_ESCAPES) for line in text.strip().splitlines()]
    joined = _HYPHEN_BEFORE_HYPHEN.sub("-{}", r" \\ ".join(lines))
    if len(lines) > 1:
        return r"\begin{tabular}[t]{@{}l@{}}" + joined + r"\end{tabular}"
    return joined
