"""The tour and the lessons run, and what they tell a student to look for is there."""

import html
import re
from itertools import permutations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import HTML

import lab
from lab import paths
from lab.classroom import editions
from lab.display.demo import Demo
from lab.evaluate.tasks import Classification, per_class
from lab.methods import link_analysis
from lab.workbench.notebooks import notebooks

HAN = re.compile("[一-鿿]")


def run(name, language="en", solved=True, real=False):
    """Each code cell's result by the cell's id, with the variables and the prose."""
    path = paths.NOTEBOOKS / f"{'lessons/' * (name not in ('start', 'first_study'))}{name}.ipynb"
    notebook = editions.lecturer_edition(path, language)
    shell, results = InteractiveShell.instance(), {"prose": ""}
    shell.reset()
    for cell in (notebook if solved else editions.student_edition(notebook)).cells:
        if cell.cell_type == "markdown":
            results["prose"] += " ".join(cell.source.split())
            continue
        outcome = shell.run_cell(cell.source.replace(", sample=True", "") if real else cell.source)
        outcome.raise_error()
        results[cell.id] = outcome.result
    return results | {"variables": dict(shell.user_ns)}


@pytest.fixture(autouse=True)
def no_shell_left(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path.parent / "ipython"))
    yield
    InteractiveShell.clear_instance()


@pytest.fixture(params=["sample", pytest.param("real", marks=pytest.mark.slow)])
def lesson(request, monkeypatch):
    """On the sample, and as a student who deletes `sample=True` runs it, less the largest parts."""
    if request.param == "real":
        request.getfixturevalue("mirror")
        load, small = lab.load, ["site-lishui-chamber", "site-haitangju", "site-handbook-zh"]

        def smaller(name):
            if name == "sites":
                return lab.stack({site: load(site) for site in small}, "set")
            return per_class(load(name), 600) if name == "thucnews-titles" else load(name)

        monkeypatch.setattr(lab, "load", smaller, raising=False)
    return lambda name: run(name, real=request.param == "real")


def text_of(shown):
    drawn = shown.picture() if isinstance(shown, Demo) else shown._repr_html_()
    return " ".join(html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", drawn)).split())


def seen(demo, **values):
    for name, value in values.items():
        demo.controls[name].value = value
    return text_of(demo)


def suggested(results, function):
    """The value of the call that the prose suggests."""
    return eval(
        re.search(rf"`([^`]*{function}\([^`]*)`", results["prose"])[1], results["variables"]
    )


@pytest.mark.parametrize("name", notebooks())
def test_a_chinese_students_copy_runs_and_shows_no_english_words(name, capsys):
    results = run(name, "zh", solved=False)
    assert capsys.readouterr().err.count("还没有作答") == 3
    assert not list(Path().iterdir())
    for shown in results.values():
        labels = [control.description for control in getattr(shown, "controls", {}).values()]
        if labels or isinstance(shown, HTML | lab.Result):
            words = set(re.findall("[A-Za-z][a-z]{2,}", " ".join([text_of(shown), *labels])))
            assert words <= {"log", "Holm", "Page", "Rank", "Average", "Sim"}


@pytest.mark.parametrize("name", notebooks())
def test_the_lecturers_solutions_are_correct(name, capsys):
    results = run(name)
    assert capsys.readouterr().out.count("Correct on all 200 inputs.") == 3
    assert not re.search(r"soak|\bgold\b|part marks|swallow", results["prose"])


def test_the_tour_glosses_every_class_title_and_deciding_word():
    results = run("start")
    for cell in ("news", "classify", "topics"):
        assert not HAN.search(re.sub(r"[^()]+\([^)]+\)", "", text_of(results[cell])))
    assert "体育 (sport)" in text_of(results["classify"]) and "green tea" in results["tree"].page
    names = results["variables"]
    ablation = lab.ablate(
        names["keyword_classifier"](), names["news"], names["grid"], design="grid"
    )
    assert ablation.table()["p_holm"].min() > 0.05  # as the prose says


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_first_study_goes_from_a_benchmark_to_an_exported_table(language):
    variables = run("first_study", language)["variables"]
    table = variables["final"].table()
    assert len(table) == 3 and table["wins"][1] > 0  # so that the reader has a win to read
    latex = Path(variables["folder"], "table.tex").read_text("utf-8")
    assert all(method in latex for method in table["method"])


def test_site_hierarchy(lesson):
    results = lesson("site_hierarchy")
    shop, hierarchy = (results["variables"][name] for name in ("shop", "hierarchy"))
    _, _, _, _, e, f, _, h, _, j, _, last = shop.ids
    assert results["shop"] == ("A", {"B": ["E", "F"], "C": ["H"], "D": ["I"]})
    assert hierarchy.reduce_links(shop.outlinks, repair=False).remaining == [(f, j), (h, last)]
    assert hierarchy.reduce_links(shop.outlinks, repair=True).parents[j] == [e, f]
    assert "Stuck" in seen(results["rounds"], round=5)
    assert "Every link is used" in seen(results["rounds"], repair=True)
    assert not (results["compare"].table()["p_holm"] < 0.05).any()
    remaining = suggested(results, "without_menus")
    assert {*remaining} - {"A", *nx.descendants(nx.DiGraph(remaining), "A")} == {"G", "K"}


def test_title_classification(lesson):
    results = lesson("title_classification")
    assert results["toy"].to_dict() == {"finance": 0.16, "sport": 0.84}
    blocks, headline = results["page-blocks"], results["headline"]
    assert any(
        "kept dropped" in seen(blocks, page=page) for page in blocks.controls["page"].options
    )
    assert re.match(r"Answer: (体育 \()?sport", seen(headline))
    shorter = headline.controls["headline"].value.replace("足球", "").replace("俱乐部", "")
    assert re.match(r"Answer: (财经 \()?finance", seen(headline, headline=shorter))
    assert results["compare"].table()["difference"].iloc[1] < 0


def test_keyword_weights(lesson):
    results = lesson("keyword_weights")
    assert results["toy"].loc["today"].tolist() == [0.94, 0.94]

    def weights(**values):
        found = re.findall(
            r"([一-鿿]+)[^一-鿿]* p = ([\d.]+), n = ([\d.]+)", seen(results["beta"], **values)
        )
        return {word: float(n) / float(p) for word, p, n in found}

    assert max(weights(beta=0.05).values()) < 0.01 and min(weights(beta=0.95).values()) > 0.4
    common = {"表示", "获得", "最后", "没有", "我们", "他们", "因为"}
    assert not common & {*weights(beta=0.5)} and len(common & {*weights(other_classes=False)}) >= 2

    _, characters, others = results["compare"].table().itertuples()
    assert characters.difference_high < -0.1 and abs(others.difference) < 0.05
    task = Classification(results["variables"]["news"], test=0.8, train_size=40)
    answers = results["compare"].of("characters, own class")
    assert answers["predicted"].value_counts(normalize=True).iloc[0] > 3 / 10  # of ten classes
    for fold, (train, _) in enumerate(task.splits):
        largest = task.pages["label"].iloc[train].mode()[0]
        assert answers["predicted"][answers["fold"] == fold].mode()[0] == largest


def test_expert_profiles(lesson):
    results = lesson("expert_profiles")
    assert dict(reversed([pair[::-1] for pair in results["variables"]["distances"]])) == {
        "王志强": 1,
        "李建国": 5,
    }
    papers, ours = seen(results["biography"]).split("Ours")
    assert "欧阳岚 name, at distance 6" in papers and "姓李的 教授 job title" in papers
    assert "欧阳岚 name" in ours and "副教授 job title" in ours
    before = results["biography"].picture()
    results["biography"].controls["limit"].value = 5
    assert results["biography"].picture() != before


def test_forum_topics(lesson):
    results = lesson("forum_topics")
    demo = results["hot-list"]
    assert results["variables"]["found"] == [0, 0, 1, 2] and "clicks" not in demo.controls
    single_pass = results["variables"]["single_pass"]
    orders = permutations([[1, 0], [1, 1], [1, 2]])
    assert [order[-1] for order in orders if max(single_pass(order, 0.6)) == 0] == [[1, 2]] * 2
    assert results["compare"].table()["f1"][:3].agg(np.ptp) > 0.1

    def counts(threshold):
        return map(
            int,
            re.search(
                r"Topics: (\d+). The largest has (\d+)", seen(demo, threshold=threshold)
            ).groups(),
        )

    (few, large), (many, small) = counts(0.01), counts(0.1)
    assert few < many / 2 and large > 2 * small
    before = seen(demo)
    assert seen(demo, current=0, main=0, comments=0) != before
    assert suggested(results, "fewest_and_most") == (1, 2)


def test_link_analysis(lesson):
    results = lesson("link_analysis")
    assert results["toy"]["PageRank × 39"].tolist() == [14, 10, 15]
    shares = [
        int(re.search(r"(\d+)%", seen(results["convergence"], round=30, jump=jump))[1])
        for jump in (0.15, 0.5, 0.95)
    ]
    assert 100 > shares[0] > 50 > shares[1] > shares[2]
    site, query = (results["variables"][name] for name in ("site", "query"))
    root = query.root(0.2)
    sensitive = link_analysis.pagerank(site.links, relevance=query.similarity)
    assert sensitive[root].sum() > results["variables"]["ranks"][root].sum()
    assert "Blue: the root set" in results["graph"].page
    drifting = results["drifting"]
    assert drifting["HITS authority"].tolist() == [0, 0, 0, 0.58, 0.58, 0.58]
    assert all({*drifting[name].nlargest(3).index} == {*"ABC"} for name in ("Average", "Sim"))
    assert float(re.search(r"HITS (0\.\d+)", text_of(results["compare"]))[1]) < 0.9


@pytest.mark.parametrize("name", notebooks())
def test_a_check_cell_needs_no_other_cell_and_no_name_of_the_students(name, capsys):
    cells = editions.lecturer_edition(paths.NOTEBOOKS / f"lessons/{name}.ipynb", "en").cells
    for cell in cells:
        if cell.id.startswith("check-"):
            function = re.search(r'"(\w+)"', cell.source)[1]
            own = dict.fromkeys([function, "check", "exercises", "lab"], lambda *arguments: True)
            exec(cell.source, own)
            assert capsys.readouterr().err.startswith("Not yet")
