"""Wen (2009), section 2.2: five rules for cleaning a forum. The thresholds are ours."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from lab.text.normalise import unspaced
from lab.text.segment import Words
from lab.text.titles import MANY, without_site_names, without_tags


@dataclass(frozen=True)
class Cleaning:
    """Each rule can be switched off.

    `pictures` drops picture posts with under `min_post` characters; `nouns` keeps only nouns;
    `frequent` drops words in more than `max_share` of threads; `quiet` drops threads with under
    `min_replies` replies; `flooding` trims repetitive replies, as `unflooded` says.
    """

    pictures: bool = True
    nouns: bool = True
    frequent: bool = True
    quiet: bool = True
    flooding: bool = True
    min_post: int = 10
    max_share: float = 0.3
    min_replies: int = 2
    min_reply: int = 5

    def dropped(self, threads: pd.DataFrame) -> pd.Series:
        """Why each thread is dropped, or "" if it stays. A rule needs its column to act."""
        reasons = pd.Series("", threads.index)
        if self.quiet and "replies" in threads:
            reasons[threads["replies"].map(len) < self.min_replies] = "few replies"
        if self.pictures and "pictures" in threads:
            short = threads["text"].map(unspaced).map(len) < self.min_post
            reasons[short & (threads["pictures"] > 0)] = "picture post"
        return reasons


def with_own_titles(threads: pd.DataFrame) -> pd.DataFrame:
    """Or threads would be grouped by a tag or their site's name: a title's end, or most titles."""
    if "title" not in threads:
        return threads
    titles = pd.Series(without_tags(without_site_names(threads["title"].tolist())), threads.index)
    if "text" in threads:
        most = titles.map(titles.value_counts()) >= max(MANY, len(titles) / 2)
        titles = titles.mask(most & (threads["text"] != ""), "")
    return threads.assign(title=titles)


def unflooded(reply: str, min_reply: int) -> str:
    """If all the reply's words repeat equally often, count each once; drop it if little is left."""
    # A segmenter would cut a run such as 顶顶顶顶顶 into unequal words.
    counts = Counter(Words()(reply[: (reply * 2).find(reply, 1)]))
    repeats = set(counts.values())
    if len(repeats) > 1:
        return reply
    if sum(map(len, counts)) < min_reply:
        return ""
    return reply if repeats == {1} else "，".join(counts)
