"""Every notebook on a user's files, with gold and without."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import lab
from lab import paths
from lab.data.runs import read_run
from lab.jobs import corpora

SHOP, SHOP_GOLD = paths.SAMPLE / "sites/teashop", paths.SAMPLE / "sites/teashop.tsv"
ODD = "=1+1 <b>$x$"


@pytest.fixture
def files(lab_command):
    news = lab.load("thucnews-fulltext", sample=True)[:90].replace({"label": {"文化": ODD}})
    news.rename(columns={"title": "一句话", "text": "正文", "label": "类别"}).to_csv(
        "news.csv", encoding="gb18030", index=False
    )
    Path("titles.txt").write_text("\n".join(news["title"] + "\t" + news["label"]), encoding="utf-8")
    pages = lab.load("magic-html-benchmark", sample=True)[:8]
    Path("pages").mkdir()
    for page in pages.itertuples():
        Path("pages", f"{page.id}.html").write_text(page.html, encoding="utf-8")
    Path("pages/empty.html").touch()
    lab.export(pages.assign(id=pages["id"] + ".html")[["id", "text"]], "bodies.xlsx")
    forum = lab.load("weibo-hashtag-conv", sample=True)
    lab.export(forum[["id", "title", "text", "time", "label"]], "threads.csv")
    lab.export(forum[["title", "time"]], "bare.csv")
    lab.export(forum[["title", "time", "label"]][:4], "four.csv")
    replies = forum.explode(["replies", "reply_times"]).dropna(subset="replies")
    lab.export(
        replies[["id", "replies", "reply_times"]]
        .set_axis(["thread", "text", "time"], axis=1)
        .reset_index(drop=True),
        "replies.csv",
    )


@pytest.mark.parametrize(
    ("name", "options", "made", "scored"),
    [
        ("site_hierarchy", [SHOP], "categories", False),
        ("site_hierarchy", [SHOP, "--gold", SHOP_GOLD], "trivial", True),
        ("our_trees", [SHOP], "categories", False),
        ("our_trees", [SHOP, "--gold", SHOP_GOLD], "parents", False),
        ("link_analysis", [SHOP], "top_pages", False),
        ("link_analysis", [SHOP, "--gold", SHOP_GOLD], "precision", True),
        ("title_classification", ["titles.txt"], "accuracy", True),
        ("title_classification", ["news.csv", "--column", "title=一句话"], "speed", True),
        ("our_classifier", ["titles.txt"], "titles", False),
        ("our_extractor", ["pages", "--gold", "bodies.xlsx"], "own_extraction", False),
        ("title_classification", ["pages", "--gold", "bodies.xlsx"], "own_extraction", False),
        ("keyword_weights", ["news.csv", "--column", "title=一句话"], "table3", True),
        ("keyword_weights", ["titles.txt"], "overall", True),
        ("expert_profiles", ["pages"], "profiles", False),
        ("expert_profiles", [paths.SAMPLE / "experts.jsonl"], "measures", True),
        ("our_profiles", [paths.SAMPLE / "experts.jsonl"], "overall", False),
        ("forum_topics", ["bare.csv"], "hot_list", False),
        ("forum_topics", ["four.csv"], "hot_list", False),
        ("forum_topics", ["threads.csv", "-p", "replies", "replies.csv"], "ranking", True),
        ("our_topics", ["threads.csv", "-p", "replies", "replies.csv"], "default_ranking", False),
    ],
)
@pytest.mark.slow
def test_it_runs(files, lab_command, name, options, made, scored):
    result = lab_command("run", name, "--data", *options)
    assert result.exit_code == 0, result.output
    run = read_run(Path("results/latest", name))
    assert run.data == "own" and len(run.table(made))
    assert run.table("claims")["ours"].notna().any() == scored or name == "site_hierarchy"
    assert ("empty.html: the page is empty" in result.output) == ("pages" in options)
    assert name != "site_hierarchy" or "not supported" not in result.output
    assert "Scores on your data" in result.output or not scored
    report = Path("results/latest/report.html").read_text("utf-8")
    assert "<b>$x$" not in report
    assert not re.search("football|medicine|stand-in", report)
    assert set(re.findall('href="#(.*?)"', report)) <= set(re.findall('id="(.*?)"', report))
    not_judged = [claim for claim in run.claims if claim["lacking"] and "check" not in claim]
    assert report.count("Not judged: ") == sum(not claim["only_shipped"] for claim in not_judged)
    if run.claims and ("titles.txt" in options or "news.csv" in options):
        assert "=1+1 &lt;b&gt;$x$" in report
        assert not any("\n=1+1" in path.read_text("utf-8") for path in run.folder.glob("*.csv"))


@pytest.mark.slow
def test_a_missing_column_is_named(lab_command):
    pd.DataFrame({"title": ["a"]}).to_csv("data.csv", index=False)
    result = lab_command("run", "keyword_weights", "--data", "data.csv")
    assert (result.exit_code, "has no column 'label'" in result.output) == (1, True)


@pytest.mark.slow
def test_gold_scores_only_the_pages_and_fields_that_it_has(lab_command):
    texts = [
        f"{name}，男，1962年3月生，江苏扬州人，教授。" for name in ("王志强", "李建国", "陈明远")
    ]
    pd.DataFrame({"id": list("abc"), "text": texts}).to_csv("people.csv", index=False)
    Path("gold.csv").write_text(
        "id,姓名,出生年月,性别\na,王志强,1962年3月,\nb,李建国,1962.3,", "gbk"
    )
    result = lab_command("run", "expert_profiles", "--data", "people.csv", "--gold", "gold.csv")
    run = read_run(Path("results/latest/expert_profiles"))
    assert run.table("measures").set_index("measure")["measured"]["the paper's accuracy"] == 1
    assert run.table("claims")["verdict"][0] == "untested"
    assert "the data has no gender or title or birthplace" in result.output


@pytest.mark.slow
def test_classes_may_have_our_columns_names(lab_command):
    news = lab.load("thucnews-titles", sample=True)
    names = dict(
        zip(news["label"].unique(), ["high", "low", "label", "p", "seconds"], strict=False)
    )
    news = news.assign(label=news["label"].map(names)).dropna(subset="label")
    news[["title", "label"]].to_csv("odd.csv", index=False)
    run = lab.run("title_classification", data="odd.csv")
    counts = run.table("confusion")
    assert list(counts) == ["label_", *sorted(names.values())]
    report = Path("results/latest/report.html").read_text("utf-8")
    table = report.partition("confusion.csv</a>")[2].partition("</table>")[0]
    assert re.findall("<td[^>]*>(.*?)</td>", table) == list(map(str, counts.to_numpy().ravel()))


@pytest.mark.slow
def test_bodies_are_not_taken_for_titles(lab_command, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    monkeypatch.setenv("USERPROFILE", str(Path.cwd()))
    news = lab.load("thucnews-fulltext", sample=True)
    news[["text", "label"]].to_csv("odd.csv", index=False)
    run = lab.run("title_classification", data="~/odd.csv", out="~/out")
    assert set(run.table("claims")["verdict"]) == {"untested"} and Path("out/report.html").exists()
    assert "the data has no title" in {claim["lacking"] for claim in run.claims}
    assert any("--column title=" in note for note in run.notes)

    news.assign(text=news["title"] + "\n" + news["text"])[["text", "label"]].to_csv(
        "whole.csv", index=False
    )
    assert corpora.news(Path("whole.csv"), None, {})["title"].tolist() == news["title"].tolist()


def test_gold_may_give_the_home_page_as_its_own_parent(lab_command):
    gold = pd.read_csv(SHOP_GOLD, sep="\t")
    gold.loc[len(gold)] = "index.html"
    gold.to_csv("gold.csv", index=False)
    assert corpora.site(SHOP, Path("gold.csv"), {}).equals(corpora.site(SHOP, SHOP_GOLD, {}))
    typed = pd.concat([gold, gold[:1]]).map("./{}".format)
    typed.loc[typed["page"] == "./index.html", "parent"] = "N/A"
    typed.to_csv("gold.csv", index=False)
    assert corpora.site(SHOP, Path("gold.csv"), {}).equals(corpora.site(SHOP, SHOP_GOLD, {}))
    Path("gold.csv").write_text("page,parent\nindex.html,about/index.html")
    with pytest.raises(lab.LabError, match="is the home page"):
        corpora.site(SHOP, Path("gold.csv"), {})
    gold.loc[0, "parent"] = gold["page"][0]
    gold.to_csv("gold.csv", index=False)
    with pytest.raises(lab.LabError, match=f"gold.csv: the page '{gold['page'][0]}' is its own"):
        corpora.site(SHOP, Path("gold.csv"), {})


@pytest.mark.parametrize(("every", "said"), [(2, "are left out"), (50, "too few")])
def test_pages_without_titles_are_counted(tmp_path, caplog, every, said):
    news = lab.load("thucnews-fulltext", sample=True)[["label", "title", "text"]]
    news.assign(title=news["title"].where(news.index % every == 0)).to_csv(
        tmp_path / "n.csv", index=False
    )
    pages = corpora.news(tmp_path / "n.csv", None, {})
    assert f"{300 - 300 // every} of 300 pages have no title" in caplog.text and said in caplog.text
    assert ("title" in pages) == (every == 2) and len(pages) == 300


def test_a_quoted_tilde_is_the_home_folder(lab_command, monkeypatch):
    shutil.copytree(SHOP, "home/shop")
    monkeypatch.setenv("HOME", str(Path("home").resolve()))
    monkeypatch.setenv("USERPROFILE", str(Path("home").resolve()))
    assert lab_command("extract", "~/shop", "-o", "~/pages.csv").exit_code == 0
    assert len(pd.read_csv("home/pages.csv")) == len(lab.extract("~/shop"))
    assert not Path("~").exists()


@pytest.mark.slow
def test_the_end_of_a_title_tag_does_not_give_the_class_away(lab_command):
    news = lab.load("thucnews-fulltext", sample=True)[:60]
    for number, page in enumerate(news.itertuples()):
        channel = ["体育", "财经"][number % 2]  # which has nothing to do with the page
        Path("pages", channel).mkdir(parents=True, exist_ok=True)
        html = (
            f"<title>{page.title}_{channel}频道_青禾网</title><h1>{page.title}</h1><p>{page.text}"
        )
        Path("pages", channel, f"{number}.html").write_text(html, encoding="utf-8")
    assert lab.run("title_classification", data="pages").table("accuracy")["accuracy"][0] < 0.8
