"""English and Chinese say the same, and share one copy of the code."""

import ast
import io
import re
import tokenize
from pathlib import Path
from string import Formatter

import pytest

import lab
from lab import language
from lab.classroom import editions
from lab.exercises import EXERCISES
from support import translations

HAN = re.compile("[一-鿿]")
SOURCES = [p for p in Path(lab.__file__).parent.rglob("*") if p.suffix in (".py", ".html")]
each_notebook = pytest.mark.parametrize("path", translations.NOTEBOOKS, ids=lambda path: path.stem)


def test_neither_language_changes_without_the_other():
    assert translations.changes(translations.digests(), translations.recorded()) == [], (
        "Change the other language too, then run: make translations"
    )


@pytest.mark.parametrize(
    ("edited", "said"),
    [(("x", "b"), "English alone"), (("a", "x"), "Chinese alone"), (("x", "y"), "both")],
)
def test_a_change_to_either_language_is_noticed(edited, said):
    assert translations.changes({"p": edited}, {"p": ("a", "b")}) == [f"p changed in {said}"]


def test_both_languages_have_the_same_formulas_code_links_and_figures():
    def facts(text):
        spans = re.findall(
            r"\$\$.+?\$\$|\$[^$\n]+\$|\]\([^)#]+|(?<![\w.])\d?\.\d+",
            text.replace(".zh.", "."),
            re.ASCII | re.DOTALL,
        )
        calls = [code for code in re.findall(r"(?<!`)`([^`\n]+)`", text) if "(" in code]
        return {*spans, *calls}

    assert {
        place: facts(en) ^ facts(zh)
        for place, (en, zh) in translations.pairs().items()
        if facts(en) != facts(zh)
    } == {}


@each_notebook
def test_the_chinese_edition_differs_only_in_prose_comments_and_strings(path):
    def skeleton(source):
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = ""
        return ast.dump(tree)

    english, chinese = (editions.lecturer_edition(path, name).cells for name in ("en", "zh"))
    for one, other in zip(english, chinese, strict=True):
        if one.cell_type == "markdown":
            assert HAN.search(other.source)
            continue
        assert skeleton(one.source) == skeleton(other.source)
        tokens = [
            token.string for token in tokenize.generate_tokens(io.StringIO(other.source).readline)
        ]
        assert all(HAN.search(token) for token in tokens if token.startswith(("# ", '"""')))
    unused = editions.translation(path)
    assert set(unused["prose"]) == {cell.id for cell in english if cell.cell_type == "markdown"}
    assert all(any(phrase in cell.source for cell in english) for phrase in unused["code"])
    assert "语言模型撰写" in chinese[0].source


def test_all_that_is_said_has_its_chinese_with_the_same_blanks():
    code = "\n".join(path.read_text("utf-8") for path in SOURCES)
    code = re.sub(r'"\n +"', "", code)  # a long text goes on in the next line
    said = {text for _, text in re.findall(r"""\bsay\(\s*(["'])(.+?)\1""", code)}
    said |= {
        hint for exercise in EXERCISES.values() for hint in (exercise.hint, *exercise.mistakes)
    }
    assert said - set(language.chinese()) == set()
    for english, chinese in language.chinese().items():
        assert english in said or not english.endswith("."), "nothing says this any more"
        assert (
            len(
                {
                    frozenset(part[1:3] for part in Formatter().parse(text) if part[1])
                    for text in (english, chinese)
                }
            )
            == 1
        )
