"""`lab topics`: detect a forum's topics and rank them."""

import logging
import re
from collections.abc import Mapping
from datetime import datetime

import numpy as np
import pandas as pd

from lab.errors import LabError, require_choice
from lab.jobs.inputs.columns import Shape
from lab.jobs.inputs.tables import Source
from lab.jobs.inputs.threads import positions_of, read_frame, read_threads
from lab.jobs.inputs.values import parse_time
from lab.language import say
from lab.methods import ranking
from lab.methods.ranking.activity import last_time
from lab.methods.ranking.ours.forum import (
    DEFAULT_WEIGHTS,
    basis,
    forum_features,
    lacking,
    require_order,
    require_usable,
)
from lab.methods.topics import Cleaning, describe_topics, paper_detector, topic_detector
from lab.paths import from_home

COLUMNS = ["id", "topic", "topic_rank", "topic_label", "topic_keywords", "topic_score", "note"]
log = logging.getLogger("lab")


def topics(
    threads: Source,
    replies: Source | None = None,
    *,
    method: str = "best",
    threshold: float = 0.1,
    granularity: float = 1.0,
    at: str | datetime | None = None,
    period_hours: float = 24.0,
    weights: Mapping[str, float] | None = None,
    judgements: Source | None = None,
    columns: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Group a forum's threads into topics, and rank the topics.

    Parameters
    ----------
    threads
        A table with `title` or `text`, and perhaps `id`, `time`, `clicks` and `comments`.
    replies
        A table of the threads' replies, with `thread`, `text` and `time`.
    method
        "best" is ours, and "paper" is that of Wen.
    threshold
        For "paper": the cosine above which a thread joins a topic.
    granularity
        For "best": above 1, it gives more and smaller topics.
    at
        The moment of the ranking. By default, the table's last time.
    period_hours
        The length of the period whose comments count as current.
    weights
        Of the ranking's features. One on a feature that the table lacks is refused.
    judgements
        A table of thread ids, `above` and `below`, to learn the weights from.
    columns
        Which of your headings to take for our names, as in {"title": "题目"}.

    Returns
    -------
    DataFrame
        One row a thread, in the table's order. A thread left out has the reason in `note`.

    Examples
    --------
    >>> import pandas as pd
    >>> titles = ["东区水管爆裂停水", "江边夜市开张", "东区水管何时修好"]
    >>> lab.topics(pd.DataFrame({"title": titles}))["topic_rank"].tolist()
    [1, 2, 1]
    """
    require_choice("method", method, ("best", "paper"))
    if not (0 < granularity <= 1e6 and 0 < period_hours <= 1e6):
        raise LabError("granularity and period_hours must be numbers above 0.")
    if weights is not None and judgements is not None:
        raise LabError("Give either weights or judgements to learn them from, not both.")
    given = None if at is None else read_moment(at)
    judgements = from_home(judgements)
    table = read_threads(from_home(threads), from_home(replies), columns, given)
    timed = "time" in table
    if at is not None and not timed:
        raise LabError("The threads have no time column, so they cannot be ranked at a moment.")
    table = (
        table
        if timed
        else table.assign(time=pd.Timestamp(0)).drop(columns="reply_times", errors="ignore")
    )
    moment = last_time(table) if given is None else given

    known = ranking.as_of(table.sort_values("time", kind="stable"), moment)
    notes = Cleaning().dropped(known) if method == "paper" else pd.Series("", known.index)
    replied = known["replies"].map(len) > 0 if "replies" in known else False
    notes[((known["title"] + known["text"]).str.strip() == "") & ~np.asarray(replied)] = (
        "no title or text"
    )
    notes = notes.reindex(table.index, fill_value="posted after the moment")
    kept = known[notes[known.index] == ""]
    if kept.empty:
        raise LabError(f"No thread is left to rank: {', '.join(notes.unique())}.")
    require_usable(weights or {}, kept)
    detector = paper_detector(threshold) if method == "paper" else topic_detector(granularity)
    found = pd.Series(detector.fit_predict(kept) + 1, kept.index)

    for cause, names in lacking(kept).items():
        names = list(map(say, names))
        log.warning(
            say("Could not use {names}: {cause}.", names=say(", ").join(names), cause=say(cause))
        )
    log.info("Activity is counted from %s.", basis(kept, moment))
    features = forum_features(kept, found.to_numpy(), moment, pd.Timedelta(hours=period_hours))
    ranker = ranking.TopicRanker(None if judgements is not None else weights or DEFAULT_WEIGHTS)
    pairs = None if judgements is None else _pairs(judgements, table, found, features.index)
    described = describe_topics(kept, found.to_numpy())
    described["score"] = ranker.fit(features, pairs).predict(features).round(6)
    if pairs is not None and not ranker.weights_.any():
        raise LabError("The judgements favour no feature: each topic judged above is no hotter.")
    if weights or pairs is not None:
        require_order(ranker, features)
    elif timed and not features["current"].any() and len(features) > 1:
        log.warning(
            "The last %g hours do not part the topics; try --at or --period-hours.", period_hours
        )
    if pairs is not None:
        log.warning(
            "Learnt weights: %s.", ", ".join(f"{k}={w:.2f}" for k, w in ranker.weights_.items())
        )
    ranked = described.sort_values(["score", "threads"], ascending=False, kind="stable")
    ranked = ranked.rename(columns={"title": "label"}).assign(rank=range(1, len(ranked) + 1))
    result = table.assign(topic=found, note=notes).join(ranked.add_prefix("topic_"), on="topic")
    return result[COLUMNS].astype({"topic": "Int64", "topic_rank": "Int64"})


def read_moment(at: str | datetime) -> pd.Timestamp:
    try:
        return pd.Timestamp(parse_time(str(at)))
    except ValueError as error:
        raise LabError(f"The moment {at!r} {error}.") from None


def read_weights(text: str) -> dict[str, float]:
    """From text such as "current=2,latest=1"."""
    weights = {}
    for pair in filter(None, text.replace(" ", "").replace("，", ",").split(",")):
        name, _, number = pair.partition("=")
        require_choice("ranking feature", name, ranking.FEATURES)
        if not re.fullmatch(r"\d+\.?\d*|\.\d+", number):
            raise LabError(f"The weight of {name} must be a number of 0 or more, as in {name}=2.")
        weights[name] = float(number)
    return weights


def _pairs(source: Source, threads: pd.DataFrame, found: pd.Series, order: pd.Index) -> np.ndarray:
    """Judgements between threads, as positions of their topics in `order`."""
    table = read_frame(source, Shape(["above", "below"], [["above"], ["below"]], option=""))
    topic_at = order.get_indexer(found.reindex(threads.index))
    sides = (positions_of(table[side], table["place"], threads) for side in ("above", "below"))
    pairs = np.column_stack([topic_at[positions] for positions in sides])
    usable = (pairs >= 0).all(axis=1) & (pairs[:, 0] != pairs[:, 1])
    if not usable.any():
        raise LabError(
            "No judgement compares two ranked topics: each has threads of one topic, or none."
        )
    if not usable.all():
        log.warning(
            "%d judgements do not compare two ranked topics, and say nothing.", (~usable).sum()
        )
    return pairs[usable]
