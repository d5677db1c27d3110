"""Threads. Columns: `id, title, text, replies` (a list of texts), and whichever the set has of
`label` (the true topic), `time`, `reply_times` and `pictures`."""

import html
import io
import json
import re
from collections import defaultdict

import numpy as np
import pandas as pd

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.text.decode import decode
from lab.text.normalise import squeeze

MIN_POSTS_A_TAG = 10
_PLACEHOLDERS = re.compile(r"\b(DIGIT|URL|MENTION)\b")
_MH370 = re.compile("^(?!.*(?:击落|坠毁)).*(?:马航|mhDIGIT)")  # not MH17, which was shot down

_POST = re.compile(r"^#### .*\n##### (\d+)#.*?发表于 (\d+-\d+-\d+ \d+:\d+).*$", re.MULTILINE)
_NOT_THE_POSTERS_WORDS = re.compile(
    r"<blockquote>.*?</blockquote>"  # quotations, which also name their author
    r"|(?:﹍﹍﹍|评分\s+参与人数).*"  # the table of ratings
    r"|^[^\n]*(?:本帖最后由|发表于 \d|[-—] *(?:来自|发送自)"
    r"|来自: \w+客户端|内容自动屏蔽|下载附件|下载次数|\d 上传)[^\n]*"
    r"|<[^<>]*>|referrerpolicy=\S*|\[/?\w+[^\]\n]*\]|https?://[!-~]+|@\S+|\*{5}",
    re.DOTALL | re.MULTILINE,
)


def dtels(files: Files, dataset: Dataset) -> pd.DataFrame:
    rows = [
        (
            path.split("/")[1].removesuffix(".jsonl"),
            a["title"],
            a["content"],
            pd.Timestamp(*a["time"][:6]),
        )
        for path, content in files.items()
        for a in map(json.loads, content.splitlines())
    ]
    stories = pd.DataFrame(rows, columns=["label", "title", "text", "time"])
    # Upstream's ids begin with the label, and its files are grouped by it: neither may show.
    stories = stories.drop_duplicates(["title", "text"]).sort_values(
        ["time", "title"], ignore_index=True
    )
    return stories.assign(id=(stories.index + 1).astype(str), replies=[[]] * len(stories))


def weibo_posts(files: Files, dataset: Dataset) -> pd.DataFrame:
    """The distinct posts with one hashtag that ten or more such posts share."""
    posts = pd.DataFrame(
        {
            column: [
                line
                for split in ("valid", "test")
                for line in decode(files[f"data/Weibo/{split}_{kind}.txt"]).split("\n")[:-1]
            ]
            for column, kind in {"label": "tag", "text": "post", "replies": "conv"}.items()
        }
    )
    posts = posts[~posts["label"].str.contains(";")].drop_duplicates("text")
    # One event under many spellings; other synonyms remain, and count against every method.
    posts["label"] = posts["label"].mask(posts["label"].str.contains(_MH370), "mh370")
    posts = posts[posts.groupby("label")["label"].transform("size") >= MIN_POSTS_A_TAG]
    return posts.assign(
        id=(posts.index + 1).astype(str),
        title="",
        text=[_PLACEHOLDERS.sub("", text) for text in posts["text"]],
        replies=[[_PLACEHOLDERS.sub("", joined)] for joined in posts["replies"]],
    )


def stage1(files: Files, dataset: Dataset) -> pd.DataFrame:
    """User names are dropped, with quotations, edit notes, ratings and signatures."""
    titles: dict[str, str] = {}
    floors: dict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
    for path, content in files.items():
        ((thread, title),) = re.findall(r"/(\d+)-\d+\[([^/]*)\]\.md$", path)
        titles[thread] = title
        _, *parts = _POST.split(decode(content))
        for floor, time, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            floors[thread][int(floor)] = (time, body)
    rows = []
    for thread, posts in floors.items():
        written, bodies = zip(*(posts[floor] for floor in sorted(posts)), strict=True)
        times = pd.to_datetime(written, format="%Y-%m-%d %H:%M").to_numpy()
        text, *replies = (
            squeeze(_NOT_THE_POSTERS_WORDS.sub(" ", html.unescape(b))) for b in bodies
        )
        times = np.maximum(times, times[0])  # a moderator's merge can bring in older posts
        pictures = len(re.findall(r'<img src="(?![^"]*/smiley/)', bodies[0]))
        rows.append((thread, titles[thread], text, times[0], pictures, replies, times[1:]))
    columns = ["id", "title", "text", "time", "pictures", "replies", "reply_times"]
    return pd.DataFrame(rows, columns=columns).sort_values(["time", "id"])


def hot_list(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Snapshots: `time, topic, heat`, and the running totals `clicks` and `comments`."""
    (content,) = files.values()
    clock = ["year", "month", "day", "hour", "minute"]
    rows = pd.read_csv(
        io.BytesIO(content), names=["rank", *clock, "topic", "heat", "clicks", "comments"]
    )
    rows = rows.assign(time=pd.to_datetime(rows[clock]), topic=rows["topic"].str.strip())
    totals = rows[["clicks", "comments"]]
    return rows[["time", "topic", "heat"]].join(totals.where(totals >= 0))  # -1 is "not known"


def _sample() -> pd.DataFrame:
    lines = (paths.SAMPLE / "forum.jsonl").read_bytes().splitlines()
    threads = pd.DataFrame(map(json.loads, lines)).rename(columns={"topic": "label"})
    return threads.assign(
        time=pd.to_datetime(threads["time"]),
        reply_times=[
            np.array([r["time"] for r in rs], "datetime64[us]") for rs in threads["replies"]
        ],
        replies=[[reply["text"] for reply in replies] for replies in threads["replies"]],
    )


def sample_threads() -> pd.DataFrame:
    """Moved into October 2022, the real forum's last month, so that one moment suits both."""
    threads, shift = _sample().drop(columns=["clicks", "label"]), np.timedelta64(83, "W")
    earlier = [times - shift for times in threads["reply_times"]]
    return threads.assign(time=threads["time"] - shift, reply_times=earlier)


def sample_hashtags() -> pd.DataFrame:
    return _sample().drop(columns="clicks")


def sample_stories() -> pd.DataFrame:
    threads = _sample()
    return threads[["id", "label", "title", "text", "time"]].assign(replies=[[]] * len(threads))


def sample_hot_list() -> pd.DataFrame:
    """The sample forum's topics every six hours, with clicks spread evenly over their posts."""
    threads = _sample()
    times = [[thread.time, *thread.reply_times] for thread in threads.itertuples()]
    posts = threads.assign(time=times, clicks=threads["clicks"] / list(map(len, times))).explode(
        "time"
    )
    posts["time"] = pd.to_datetime(posts["time"])
    snapshots = []
    for moment in pd.date_range(posts["time"].min().ceil("D"), posts["time"].max(), freq="6h"):
        past = posts[posts["time"] <= moment]
        age = (moment - past["time"]) / pd.Timedelta(days=1)
        totals = past.assign(heat=past["clicks"] * 0.5**age, comments=1).groupby("label")
        top = totals[["heat", "clicks", "comments"]].sum().round().nlargest(12, "heat")
        snapshots.append(top.reset_index(names="topic").assign(time=moment))
    return pd.concat(snapshots, ignore_index=True)
