"""Loaders for the data sets of topic detection and ranking, and for their stand-ins in the sample.

All but the hot list give a table of threads. Its columns are `id, title, text, replies` (a list of
texts), and whichever the set has of `label` (the true topic), `time`, `reply_times` and `pictures`.
"""

import html
import io
import json
import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.text.decode import decode
from lab.text.normalise import squeeze

MIN_POSTS_PER_HASHTAG = 10
# What the Weibo set has in place of numbers, addresses and users' names.
_PLACEHOLDERS = re.compile(r"\b(DIGIT|URL|MENTION)\b")
# A hashtag about flight MH370, such as 马航失联. Not one about MH17, which was shot down.
_MH370 = re.compile("^(?!.*(?:击落|坠毁)).*(?:马航|mhDIGIT)")

# The Stage1 forum is saved as Markdown. A long thread has several files, as in
# "/2051234-01[its title].md".
_THREAD_ID_AND_TITLE = re.compile(r"/(\d+)-\d+\[([^/]*)\]\.md$")
# The two lines above a post: "#### its author", then "##### 12# 发表于 2022-10-1 09:30".
_POST_NUMBER_AND_TIME = re.compile(
    r"^#### .*\n##### (\d+)#.*?发表于 (\d+-\d+-\d+ \d+:\d+).*$", re.MULTILINE
)
_NOT_THE_POSTERS_WORDS = re.compile(
    r"<blockquote>.*?</blockquote>"  # quotations, which also name their author
    r"|(?:﹍﹍﹍|评分\s+参与人数).*"  # the table of ratings
    # Whole lines: edit notes, datelines, apps' signatures, and notes on hidden posts or attachments
    r"|^[^\n]*(?:本帖最后由|发表于 \d|[-—] *(?:来自|发送自)"
    r"|来自: \w+客户端|内容自动屏蔽|下载附件|下载次数|\d 上传)[^\n]*"
    r"|<[^<>]*>|referrerpolicy=\S*"  # HTML tags, and a stray attribute
    r"|\[/?\w+[^\]\n]*\]"  # BBCode, such as [url=...]
    r"|https?://[!-~]+|@\S+"  # addresses, and mentions of users
    r"|\*{5}",  # the rule between posts
    re.DOTALL | re.MULTILINE,
)
_PICTURE = re.compile(r'<img src="(?![^"]*/smiley/)')  # any image but a smiley

# Moves the sample into October 2022, the real forum's last month, so that one moment suits both.
SAMPLE_TIME_SHIFT = np.timedelta64(83, "W")
SAMPLE_SNAPSHOT_GAP = "6h"
SAMPLE_HOT_LIST_LENGTH = 12  # topics
SAMPLE_HEAT_HALF_LIFE = pd.Timedelta(days=1)


def dtels(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load the distinct news articles of DTELS, each as a thread labelled with its story."""
    rows = []
    for path, content in files.items():
        story = path.split("/")[1].removesuffix(".jsonl")
        for line in content.splitlines():
            article = json.loads(line)
            time = pd.Timestamp(*article["time"][:6])  # from the year to the second
            rows.append((story, article["title"], article["content"], time))
    articles = pd.DataFrame(rows, columns=["label", "title", "text", "time"])
    articles = articles.drop_duplicates(["title", "text"])

    # Upstream's ids begin with the label, and its files are grouped by it: neither may show.
    articles = articles.sort_values(["time", "title"], ignore_index=True)
    return articles.assign(id=(articles.index + 1).astype(str), replies=[[]] * len(articles))


def weibo_posts(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load the distinct Weibo posts that have one hashtag, which is their label.

    A hashtag is kept if ten or more such posts have it. A post's comments come as one reply.
    """
    posts = pd.DataFrame(
        {
            "label": _weibo_lines(files, "tag"),
            "text": _weibo_lines(files, "post"),
            "replies": _weibo_lines(files, "conv"),
        }
    )
    has_several_hashtags = posts["label"].str.contains(";")
    posts = posts[~has_several_hashtags].drop_duplicates("text")
    # One event under many spellings; other synonyms remain, and count against every method.
    posts["label"] = posts["label"].mask(posts["label"].str.contains(_MH370), "mh370")
    posts_with_hashtag = posts.groupby("label")["label"].transform("size")
    posts = posts[posts_with_hashtag >= MIN_POSTS_PER_HASHTAG]
    return posts.assign(
        id=(posts.index + 1).astype(str),
        title="",
        text=[_PLACEHOLDERS.sub("", text) for text in posts["text"]],
        replies=[[_PLACEHOLDERS.sub("", comments)] for comments in posts["replies"]],
    )


def _weibo_lines(files: Files, kind: str) -> list[str]:
    """The lines of one kind of file, each for one post, from the validation and the test split."""
    lines = []
    for split in ("valid", "test"):
        text = decode(files[f"data/Weibo/{split}_{kind}.txt"])
        lines += text.split("\n")[:-1]
    return lines


class _Post(NamedTuple):
    time: str
    markup: str


def stage1(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load the threads of the Stage1 forum, in time order.

    User names are dropped, with quotations, edit notes, ratings and signatures.
    """
    titles: dict[str, str] = {}
    posts_by_thread: dict[str, dict[int, _Post]] = defaultdict(dict)  # by their number in it
    for path, content in files.items():
        ((thread_id, title),) = _THREAD_ID_AND_TITLE.findall(path)
        titles[thread_id] = title
        # After the file's own heading, the parts come in threes: number, time and markup.
        parts = _POST_NUMBER_AND_TIME.split(decode(content))[1:]
        for start in range(0, len(parts), 3):
            number, time, markup = parts[start : start + 3]
            posts_by_thread[thread_id][int(number)] = _Post(time, markup)

    rows = []
    for thread_id, posts in posts_by_thread.items():
        in_order = [posts[number] for number in sorted(posts)]
        rows.append(_stage1_thread(thread_id, titles[thread_id], in_order))
    columns = ["id", "title", "text", "time", "pictures", "replies", "reply_times"]
    return pd.DataFrame(rows, columns=columns).sort_values(["time", "id"])


def _stage1_thread(thread_id: str, title: str, posts: list[_Post]) -> dict[str, object]:
    """One thread's row, from its opening post and then its replies."""
    texts = [squeeze(_NOT_THE_POSTERS_WORDS.sub(" ", html.unescape(post.markup))) for post in posts]
    times = pd.to_datetime([post.time for post in posts], format="%Y-%m-%d %H:%M").to_numpy()
    times = np.maximum(times, times[0])  # a moderator's merge can bring in older posts
    return {
        "id": thread_id,
        "title": title,
        "text": texts[0],
        "time": times[0],
        "pictures": len(_PICTURE.findall(posts[0].markup)),
        "replies": texts[1:],
        "reply_times": times[1:],
    }


def hot_list(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load snapshots of Weibo's hot list: `time, topic, heat`, and `clicks, comments` so far."""
    (content,) = files.values()
    time_columns = ["year", "month", "day", "hour", "minute"]
    columns = ["rank", *time_columns, "topic", "heat", "clicks", "comments"]
    rows = pd.read_csv(io.BytesIO(content), names=columns)
    rows = rows.assign(time=pd.to_datetime(rows[time_columns]), topic=rows["topic"].str.strip())
    totals = rows[["clicks", "comments"]]
    return rows[["time", "topic", "heat"]].join(totals.where(totals >= 0))  # -1 is "not known"


def _sample_forum() -> pd.DataFrame:
    """The sample's one forum, with all its columns. Each stand-in is cut from it."""
    lines = (paths.SAMPLE / "forum.jsonl").read_bytes().splitlines()
    threads = pd.DataFrame(map(json.loads, lines)).rename(columns={"topic": "label"})
    reply_times = []
    reply_texts = []
    for replies in threads["replies"]:
        reply_times.append(np.array([reply["time"] for reply in replies], "datetime64[us]"))
        reply_texts.append([reply["text"] for reply in replies])
    return threads.assign(
        time=pd.to_datetime(threads["time"]), reply_times=reply_times, replies=reply_texts
    )


def sample_threads() -> pd.DataFrame:
    """Load the stand-in for `stage1`: threads with dated replies, and no labels."""
    threads = _sample_forum().drop(columns=["clicks", "label"])
    reply_times = [times - SAMPLE_TIME_SHIFT for times in threads["reply_times"]]
    return threads.assign(time=threads["time"] - SAMPLE_TIME_SHIFT, reply_times=reply_times)


def sample_hashtags() -> pd.DataFrame:
    """Load the stand-in for `weibo_posts`: labelled threads with replies."""
    return _sample_forum().drop(columns="clicks")


def sample_stories() -> pd.DataFrame:
    """Load the stand-in for `dtels`: labelled threads without replies."""
    threads = _sample_forum()
    return threads[["id", "label", "title", "text", "time"]].assign(replies=[[]] * len(threads))


def sample_hot_list() -> pd.DataFrame:
    """Load the stand-in for `hot_list`: the sample forum's hottest topics every six hours.

    A thread's clicks are spread evenly over its posts. Heat is clicks that fade with their age.
    """
    threads = _sample_forum()
    post_times = [[thread.time, *thread.reply_times] for thread in threads.itertuples()]
    clicks_per_post = threads["clicks"] / [len(times) for times in post_times]
    posts = threads.assign(time=post_times, clicks=clicks_per_post).explode("time")
    posts["time"] = pd.to_datetime(posts["time"])

    first_midnight = posts["time"].min().ceil("D")
    snapshots = []
    for moment in pd.date_range(first_midnight, posts["time"].max(), freq=SAMPLE_SNAPSHOT_GAP):
        past = posts[posts["time"] <= moment]
        half_lives = (moment - past["time"]) / SAMPLE_HEAT_HALF_LIFE
        past = past.assign(heat=past["clicks"] * 0.5**half_lives, comments=1)
        totals = past.groupby("label")[["heat", "clicks", "comments"]].sum().round()
        hottest = totals.nlargest(SAMPLE_HOT_LIST_LENGTH, "heat")
        snapshots.append(hottest.reset_index(names="topic").assign(time=moment))
    return pd.concat(snapshots, ignore_index=True)
