"""Where `lab train` finds the classes, and what it does with labels that teach nothing."""

from pathlib import Path

import pandas as pd
import pytest

import lab
from lab.jobs.class_names import class_folders
from lab.jobs.training_data import read_labelled

TEXTS = {
    "pos": ["房间很干净，前台也热情", "早餐丰富，下次还会来", "位置方便"],
    "neg": ["隔音太差，整晚没睡着", "热水不稳", "房间有霉味，不会再来"],
}
EXPECTED = sorted((label, text) for label, texts in TEXTS.items() for text in texts)


def classes(folders, *level):
    return class_folders(pd.Series([f"{folder}/1.txt" for folder in folders.split()]), *level)


@pytest.mark.parametrize(
    ("folders", "expected"),
    [
        ("2023/甲 2023/乙 2024/甲 2024/乙", "甲 乙 甲 乙"),
        ("甲/2023 甲/2024 乙/2023 乙/2024", "甲 甲 乙 乙"),
        ("语料/2024/05/甲 语料/2024/06/乙", "甲 乙"),
        ("2024-05-06/甲 2024年5月7日/乙", "甲 乙"),
        ("第一批/甲 batch2/乙", "甲 乙"),
        ("甲 乙 补充/甲 补充/乙", "甲 乙 甲 乙"),
        ("2023 2024", "2023 2024"),
        ("体育/足球 体育/篮球 财经/股票 财经/基金", "体育 体育 财经 财经"),
    ],
)
def test_folders_of_dates_are_the_classes_only_if_nothing_else_is(folders, expected):
    assert classes(folders) == expected.split()


def test_two_levels_that_could_be_the_classes_are_asked_about():
    folders = "新浪/体育 新浪/财经 搜狐/体育 搜狐/财经"
    with pytest.raises(lab.LabError, match="--column label=1 or --column label=2"):
        classes(folders)
    assert classes(folders, "1") == ["新浪", "新浪", "搜狐", "搜狐"]
    assert classes(folders, 2) == ["体育", "财经", "体育", "财经"]
    with pytest.raises(lab.LabError, match="from 1 to 2"):
        classes(folders, "3")


def write_class_files(folder, suffix, header=False, **other_columns):
    for label, texts in TEXTS.items():
        table, path = pd.DataFrame({"评论内容": texts} | other_columns), folder / f"{label}{suffix}"
        if suffix.startswith(".xls"):
            with path.open("wb") as file:
                table.to_excel(file, header=header, index=False)
        else:
            table.to_csv(path, header=header, index=False, encoding="gbk")
    return sorted(folder.iterdir())


def pairs(pages):
    return sorted(zip(pages["label"], pages["text"], strict=True))


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("suffix", [".txt", ".csv", ".xlsx", ".xls"])
def test_a_file_for_each_class(tmp_path, suffix, header):
    files = write_class_files(tmp_path, suffix, header)
    assert pairs(read_labelled(files)) == pairs(read_labelled(tmp_path)) == EXPECTED


def test_files_with_another_column_are_classes_only_if_the_user_says_so(tmp_path):
    files = write_class_files(tmp_path, ".xlsx", header=True, 星级=[1, 1, 5])
    for source in (files, tmp_path):
        with pytest.raises(lab.LabError, match="If each file is one class"):
            read_labelled(source)
        assert pairs(read_labelled(source, {"label": ""})) == EXPECTED


def test_files_that_have_labels_keep_them(tmp_path):
    files = write_class_files(tmp_path, ".csv", header=True, 类别=list("甲甲乙"))
    assert set(read_labelled(files)["label"]) == {"甲", "乙"}


@pytest.mark.parametrize(
    "names", ["1 2", "news2023 news2024", "train test", "主队连进两球赢得比赛 银行下调贷款利率"]
)
def test_numbered_files_splits_and_articles_are_not_classes(tmp_path, names):
    for name, texts in zip(names.split(), TEXTS.values(), strict=True):
        (tmp_path / f"{name}.txt").write_text("\n".join(texts), encoding="utf-8")
    with pytest.raises(lab.LabError, match="no labels or class folders"):
        read_labelled(tmp_path)


def test_a_model_that_learnt_nothing_is_saved_only_by_force(lab_command):
    news = lab.load("thucnews-titles", sample=True)[["title", "label"]]
    news.assign(label=news["label"].sample(frac=1, random_state=0).to_numpy()).to_csv(
        "shuffled.csv"
    )
    refused = lab_command("train", "shuffled.csv", "-o", "model")
    assert refused.exit_code == 2 and "no better than guessing" in refused.output
    assert not Path("model").exists()
    assert lab_command("train", "shuffled.csv", "-o", "model", "--force").exit_code == 0


@pytest.mark.parametrize(
    "pattern", ["{part}/{label}.txt", "{label}_{part}.csv", "data/{part}/{label}.csv"]
)
def test_files_of_one_class_in_several_splits_are_that_class(tmp_path, pattern):
    for label, texts in TEXTS.items():
        for part, lines in {"train": texts[:2], "test": texts[2:]}.items():
            path = tmp_path / pattern.format(part=part, label=label)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("\n".join(lines), encoding="utf-8")
    assert pairs(read_labelled(tmp_path)) == EXPECTED


def test_lists_of_texts_that_recur_in_each_folder_are_asked_about(tmp_path):
    for source in ("新浪", "搜狐"):
        (tmp_path / source).mkdir()
        for label, texts in TEXTS.items():
            (tmp_path / source / f"{label}.txt").write_text("\n".join(texts * 2), encoding="utf-8")
    with pytest.raises(lab.LabError, match="could be the folders, or the files"):
        read_labelled(tmp_path)
    assert set(read_labelled(tmp_path, {"label": "1"})["label"]) == {"新浪", "搜狐"}
    assert pairs(read_labelled(tmp_path, {"label": ""})) == sorted(EXPECTED * 4)


def test_commas_are_text_once_the_files_are_said_to_be_classes(saved):
    files = [saved("句子\n很好,会再来\n", "pos.csv"), saved("太吵\n", "neg.csv")]
    assert pairs(read_labelled(files, {"label": ""})) == [("neg", "太吵"), ("pos", "很好,会再来")]
