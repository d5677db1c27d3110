"""Files in and out: a user's own data, exported items, answers made elsewhere, corrected gold."""

import json

import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, mean_absolute_error

import lab
from lab.evaluate.tasks import Classification, Extraction, Profiles

TITLES = ["球队获胜", "主帅下课", "门将受伤", "股市上涨", "银行降息", "基金分红"]
NEWS = pd.DataFrame({"id": list("abcdef"), "title": TITLES, "label": ["体育"] * 3 + ["财经"] * 3})
ANSWERS = "id,answer\nf,财经\ne,体育\nd,财经\nc,\nb,体育\na,体育\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (ANSWERS, "a.csv", "utf-8"),
        (
            "模型的答案\n\n" + ANSWERS.replace(",", ";").replace("id;answer", "ID;Answer"),
            "a.csv",
            "gbk",
        ),
        (ANSWERS.replace(",", "\t").replace("id\tanswer", "编号\t答案"), "a.tsv", "utf-16"),
        (ANSWERS.replace("answer", "label") + "a,体育\n", "a.csv", "utf-8-sig"),
    ],
)
def test_a_file_of_answers_is_a_method(saved, text, name, encoding):
    result = lab.compare({"elsewhere": saved(text, name, encoding)}, NEWS, seeds=2)
    row = result.table(also="seconds").iloc[0]
    assert row["accuracy"] == pytest.approx(4 / 6) and row["missing_answers"] == 2
    assert pd.isna(row["seconds"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ANSWERS.replace("e,体育\n", ""), "'mine' has no row for 1 of the 6 items.*'e'"),
        (ANSWERS + "z,体育\n", r"1 ids that the task does not have, such as 'z' \(.*line 8\)"),
        (ANSWERS + "a,财经\n", r"two different rows for the id 'a' \(.*line 8\)"),
        (ANSWERS.replace("answer", "guess"), "none called answer"),
        (ANSWERS.replace("\nd,", "\n,"), "line 4 has no id"),
        ("answer\n体育\n", "needs a column id"),
    ],
)
def test_a_fault_in_the_ids_is_named(saved, text, message):
    with pytest.raises(lab.LabError, match=message):
        lab.compare({"mine": saved(text)}, NEWS)


def test_rows_without_ids_go_by_their_index_though_copies_are_dropped(saved):
    news = pd.concat([NEWS, NEWS[:1]]).drop(columns="id").set_axis([7, 6, 5, 4, 3, 2, 1])
    answers = "id,answer\n" + "".join(f"{at}.0,{label}\n" for at, label in news["label"].items())
    result = lab.compare({"mine": saved(answers)}, news)
    assert result.table()["accuracy"][0] == 1 and set(result.of("mine")["id"]) == {2, 3, 4, 5, 6, 7}
    with pytest.raises(lab.LabError, match="id 'a' is repeated in the data"):
        lab.compare({"mine": saved(ANSWERS)}, NEWS.assign(id=list("aacdef")))


def test_numbers_in_a_file_are_numbers(saved):
    table = pd.DataFrame({"x": [1, 2], "y": [2, 4]})
    result = lab.compare(
        {"mine": saved("id,answer\n0,2.5\n1,3\n")}, table, gold="y", metric=mean_absolute_error
    )
    assert result.table()["mean_absolute_error"][0] == 0.75


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.jsonl",
            '{"id": "p", "answer": {"name": "岑屿", "birth": 1962}}\n{"id": "q", "answer": null}\n',
        ),
        ("a.csv", "id,answer\np,\"{'name': '岑屿', 'birth': '1962年'}\"\nq,\n"),
        ("a.csv", "id,name,birth,error\np,岑屿,1962,\nq,,,\n"),
    ],
)
def test_a_profile_may_be_a_dict_or_columns(saved, name, text):
    pages = pd.DataFrame(
        {"id": ["p", "q"], "html": "", "name": ["岑屿", "闻笛"], "birth": ["1962", ""]}
    )
    outcomes = lab.compare({"mine": saved(text, name)}, Profiles(pages)).of("mine")["outcome"]
    assert list(outcomes) == ["right", "right", "missing", "absent"]


def test_exported_folds_are_the_tasks_and_hide_the_gold(tmp_path):
    task = Classification(NEWS, folds=3)
    lab.export_items(task, "items")
    lab.export_items(task, "items")  # as when a cell is run again
    for number, (train, test) in enumerate(task.splits, 1):
        folder = tmp_path / f"items/fold-{number}"
        assert pd.read_json(folder / "test.jsonl", lines=True).equals(
            NEWS.iloc[test, :2].reset_index(drop=True)
        )
        assert list(pd.read_json(folder / "train.jsonl", lines=True)["id"]) == list(
            NEWS["id"][train]
        )
    with pytest.raises(lab.LabError, match="is not of this export"):
        lab.export_items(Classification(NEWS, test=2), "items")
    assert not (tmp_path / "items/test.jsonl").exists()


def test_corrected_gold_changes_the_score_and_not_the_split(saved):
    task = Classification(NEWS, test=2)
    sport = {"sport": lambda train, test: ["体育"] * len(test)}
    before = lab.compare(sport, task)
    wrong = before.errors()["id"].item()
    after = lab.compare(sport, task, gold=saved(f"id,label,checked\n{wrong},体育,corrected\n"))
    assert list(after.of("sport")["id"]) == list(before.of("sport")["id"])
    assert (before.table()["accuracy"][0], after.table()["accuracy"][0]) == (0.5, 1)
    assert NEWS["label"].value_counts().tolist() == [3, 3]
    with pytest.raises(lab.LabError, match="line 2: the id 'z' is not in the data"):
        lab.compare(sport, task, gold=saved("id,label\nz,体育\n"))


def test_a_gold_file_labels_rows_that_had_none(saved, caplog):
    gold = saved("id,label\na,1\nb,1\nd,0\ne,0\n")
    result = lab.compare(
        {"one": lambda train, test: [1] * len(test)}, NEWS.drop(columns="label"), gold=str(gold)
    )
    assert result.table()["accuracy"][0] == 0.5 and "2 of 6 rows have no gold" in caplog.text
    stars = saved("id,stars\na,5\n", "stars.csv")
    result = lab.compare(
        {"five": lambda row: 5},
        NEWS.assign(stars=[1, 5, 5, 5, 5, 1]),
        gold=stars,
        metric=accuracy_score,
    )
    assert list(result.errors()["id"]) == ["f"]


def test_load_reads_your_table_with_all_its_columns(saved):
    table = lab.load(
        saved(
            "新闻清单\n标题;类别;年份;邮编\n球队获胜;体育;2019;010\n股市上涨;;;200\n",
            encoding="gbk",
        )
    )
    assert table.astype(object).where(table.notna(), None).to_dict("list") == {
        "id": ["1", "2"],
        "label": ["体育", None],
        "title": ["球队获胜", "股市上涨"],
        "年份": [2019, None],
        "邮编": ["010", "200"],
    }
    with pytest.raises(lab.LabError, match=r"nothing\.csv does not exist"):
        lab.load("nothing.csv")
    with pytest.raises(lab.LabError, match="Did you mean 'thucnews-titles'"):
        lab.load("thucnews-title")


def test_what_our_extractor_found_in_a_folder_is_never_its_gold(tmp_path, saved):
    for row in NEWS.itertuples():
        (tmp_path / "pages" / row.label).mkdir(parents=True, exist_ok=True)
        (tmp_path / "pages" / row.label / f"{row.id}.html").write_text(
            f"<title>{row.title}</title><p>{row.title}了。</p>", "gbk"
        )
    pages = lab.load("pages")
    assert set(pages["label"]) == {"体育", "财经"} and {"html", "title"} <= set(pages)
    assert (
        lab.compare({"sport": lambda train, test: ["体育"] * len(test)}, "pages").task
        == "Classification"
    )
    with pytest.raises(lab.LabError, match="what our extractor found"):
        lab.compare({"all": lambda page: page.text}, Extraction(pages))
    bodies = lab.compare(
        {"all": lambda page: page.text}, pages, gold=saved("id,text\n体育/a.html,球队获胜了。\n")
    )
    assert list(bodies.of("all")["f1"]) == [1]


def test_lab_run_takes_labels_as_gold(saved):
    from lab.jobs import corpora

    titles = [f"标题{number}" for number in range(12)]
    data = saved(
        "id,title,label\n"
        + "".join(f"{n},{t},{'ab'[n % 2] * (n < 11)}\n" for n, t in enumerate(titles))
    )
    gold = saved(
        '\ufeff"id","label","checked"\r\n"0","b","corrected"\r\n"11","a","corrected"\r\n',
        "gold.csv",
    )
    for reader in (corpora.labelled, corpora.news):
        assert "".join(reader(data, gold, {})["label"]) == "bbababababaa"


def test_an_export_of_rows_with_lists_can_be_read_back(tmp_path):
    threads = lab.load("weibo-hashtag-conv", sample=True)
    lab.export_items(threads, "items")
    first = json.loads((tmp_path / "items/test.jsonl").read_text("utf-8").split("\n")[0])
    assert "label" not in first and first["replies"] == list(threads["replies"][0])


def test_the_gold_beside_the_answers_is_never_taken_for_them():
    for heading in ("Answer", "prediction", "预测"):
        table = lab.compare({"mine": NEWS.assign(**{heading: "体育"})}, NEWS).table()
        assert table["accuracy"][0] == 0.5
    with pytest.raises(lab.LabError, match="none called answer"):
        lab.compare({"mine": NEWS.assign(bert="体育")}, NEWS)


def test_a_field_that_is_emptied_is_not_stated(saved):
    pages = pd.DataFrame({"id": ["p", "q", "r"], "html": ""})
    gold = saved("id,name,checked\np,岑屿,\nq,,corrected\n")
    result = lab.compare({"mine": lambda page: {"name": "岑屿"}}, pages, gold=gold)
    assert list(result.of("mine")["outcome"]) == ["right", "spurious"]
    with pytest.raises(lab.LabError, match="Unknown field '电话'"):
        lab.browse(pages, gold=["name", "电话"])


def test_slips_in_a_gold_file_are_noticed(saved, caplog):
    sport = {"sport": lambda train, test: ["体育"] * len(test)}
    shifted = NEWS[["id", "label"]].assign(id=list("fedcba"), checked="")
    with pytest.raises(lab.LabError, match="those of other rows"):
        lab.compare(sport, NEWS, gold=shifted)
    lab.compare(sport, NEWS, gold=saved("id,label\na,体肓\n"))
    assert "may be slips: 体肓" in caplog.text
    site = pd.DataFrame({"id": ["index.html", "a.html"], "html": "<a href='a.html'>甲</a>"})
    with pytest.raises(lab.LabError, match="names the parent 'b'"):
        lab.compare({"none": lambda site: {}}, site, gold=saved("id,parent\na.html,b\n"))


def test_a_second_round_of_checking_keeps_the_firsts_marks(saved):
    gold = saved("id,label,checked\na,财经,corrected\nb,体育,confirmed\nc,体育,\n")
    sport = {"sport": lambda train, test: ["体育"] * len(test)}
    views = [lab.browse(NEWS, gold), lab.compare(sport, NEWS, gold=gold, cv=2).browse()]
    views += [lab.compare(sport, data, gold=gold).browse() for data in (NEWS, Classification(NEWS))]
    for view in views:
        assert '"checkedBefore": ["corrected", "confirmed", "", "", "", ""]' in view.page


def test_a_separator_at_the_end_of_each_line_makes_no_column(tmp_path):
    (tmp_path / "answers.csv").write_text("id,label,\na,好,\nb,差,\n", "utf-8")
    assert list(lab.load(tmp_path / "answers.csv")) == ["id", "label"]
