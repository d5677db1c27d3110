"""The five rules for cleaning a forum, from Wen (2009), section 2.2. The thresholds are ours.

Two rules drop whole threads, and `Cleaning.dropped` applies them. The other three change a
thread's words, and `ThreadVectors` applies those. Flooding (灌水) is posting replies that say
nothing, often one phrase over and over.
"""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from lab.text.normalise import unspaced
from lab.text.segment import Words


@dataclass(frozen=True)
class Cleaning:
    """Which of the five cleaning rules apply, and their thresholds.

    Parameters
    ----------
    pictures
        Whether to drop threads whose opening post has a picture and little text.
    nouns
        Whether to keep only nouns.
    frequent
        Whether to drop words that are frequent everywhere.
    quiet
        Whether to drop threads with few replies.
    flooding
        Whether to trim a reply whose words all repeat equally often, so that each counts once.
    min_post
        The fewest characters that an opening post with a picture must have.
    max_share
        A word is frequent if more than this share of the threads have it.
    min_replies
        The fewest replies that a thread must have.
    min_reply
        The fewest characters that must be left of a trimmed reply, or it is dropped.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.topics import Cleaning
    >>> threads = pd.DataFrame({"replies": [["我家也停了", "几点来水"], ["顶"]]})
    >>> Cleaning().dropped(threads).tolist()
    ['', 'few replies']
    >>> Cleaning(quiet=False).dropped(threads).tolist()
    ['', '']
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
        """Give the reason why each thread is dropped, or "" if it stays.

        A rule acts only if the threads have its column, `replies` or `pictures`.
        """
        reasons = pd.Series("", threads.index)
        if self.quiet and "replies" in threads:
            has_few_replies = threads["replies"].map(len) < self.min_replies
            reasons[has_few_replies] = "few replies"
        if self.pictures and "pictures" in threads:
            is_short = threads["text"].map(unspaced).map(len) < self.min_post
            reasons[is_short & (threads["pictures"] > 0)] = "picture post"
        return reasons


def trim_flooding(reply: str, min_length: int) -> str:
    """Keep each word of a reply once, if its words all repeat equally often.

    Such a reply becomes "" if fewer than `min_length` characters are left. Any other is unchanged.
    """
    # A segmenter would cut a run such as 顶顶顶顶顶 into unequal words, so it gets one repeat.
    word_counts = Counter(Words()(_repeating_unit(reply)))
    distinct_counts = set(word_counts.values())
    if len(distinct_counts) > 1:
        return reply
    if sum(map(len, word_counts)) < min_length:
        return ""
    if distinct_counts == {1}:
        return reply
    return "，".join(word_counts)


def _repeating_unit(text: str) -> str:
    """The shortest text that gives this one when it is repeated.

    >>> _repeating_unit("支持支持支持"), _repeating_unit("支持楼主")
    ('支持', '支持楼主')
    """
    # In the text written twice, the text first occurs again after one period.
    period = (text * 2).find(text, 1)
    return text[:period]
