"""`lab topics`: group a forum's threads into topics, and rank the topics by how hot they are.

The ranking is made at a moment, from the threads and replies that had been posted by then. A
topic's score is a weighted sum of its features, such as its comments in the latest period. The
weights are our defaults, or the user's, or are learnt from judgements. A judgement names two
threads, and says that the topic of the first belongs above that of the second.
"""

import logging
import re
from collections.abc import Mapping
from datetime import datetime

import numpy as np
import pandas as pd

from lab.errors import LabError, require_choice
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.tables import Source
from lab.jobs.inputs.threads import find_threads, read_frame, read_threads
from lab.jobs.inputs.values import parse_time
from lab.language import say
from lab.methods import ranking
from lab.methods.ranking.activity import last_time
from lab.methods.ranking.ours.forum import (
    DEFAULT_WEIGHTS,
    NO_TIME,
    describe_activity,
    forum_features,
    missing_features_by_cause,
    require_nonzero_scores,
    require_usable_weights,
)
from lab.methods.topics import Cleaning, describe_topics, paper_detector, topic_detector
from lab.paths import from_home

COLUMNS = ["id", "topic", "topic_rank", "topic_label", "topic_keywords", "topic_score", "note"]
MAX_SETTING = 1e6  # of `granularity` and `period_hours`
SCORE_DECIMALS = 6  # scores are rounded before they are ranked, so closer ones tie
_WEIGHT = re.compile(r"\d+\.?\d*|\.\d+")  # 2, 0.5 or .5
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
        Of the features latest, earliest, main, clicks, comments, growth, average and current, as in
        {"current": 2, "latest": 1}. One on a feature that the table lacks is refused.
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
    if not (0 < granularity <= MAX_SETTING and 0 < period_hours <= MAX_SETTING):
        raise LabError("granularity and period_hours must be numbers above 0.")
    if weights is not None and judgements is not None:
        raise LabError("Give either weights or judgements to learn them from, not both.")

    # Read the threads, and choose those to rank.
    moment = None if at is None else read_moment(at)
    table = read_threads(from_home(threads), from_home(replies), columns, moment)
    has_times = "time" in table
    if not has_times:
        if at is not None:
            raise LabError("The threads have no time column, so they cannot be ranked at a moment.")
        table = table.assign(time=NO_TIME).drop(columns="reply_times", errors="ignore")
    if moment is None:
        moment = last_time(table)
    kept, notes = _select_threads(table, moment, method)
    require_usable_weights(weights or {}, kept)

    # Group them into topics, which are numbered from 1.
    detector = paper_detector(threshold) if method == "paper" else topic_detector(granularity)
    topic_of = pd.Series(detector.fit_predict(kept) + 1, kept.index)

    # Score the topics.
    _log_what_the_ranking_uses(kept, moment)
    period = pd.Timedelta(hours=period_hours)
    features = forum_features(kept, topic_of.to_numpy(), moment, period)  # (n_topics, n_features)
    pairs = None
    if judgements is not None:
        pairs = _read_judgements(from_home(judgements), table, topic_of, features.index)
    summaries = describe_topics(kept, topic_of.to_numpy())
    if pairs is not None:
        ranker = _learn_ranker(features, pairs)
    elif weights:
        ranker = ranking.TopicRanker(weights).fit(features)
        require_nonzero_scores(ranker, features)
    else:
        ranker = ranking.TopicRanker(DEFAULT_WEIGHTS).fit(features)
        if has_times:
            _warn_if_nothing_is_current(features, period_hours)
    summaries["score"] = ranker.predict(features).round(SCORE_DECIMALS)

    return _with_ranked_topics(table.assign(topic=topic_of, note=notes), summaries)


def _select_threads(
    threads: pd.DataFrame, moment: pd.Timestamp, method: str
) -> tuple[pd.DataFrame, pd.Series]:
    """Return the threads to rank, as they stood at the moment, and a note for every thread.

    The note says why the thread was left out, and is empty if it was kept.
    """
    posted = ranking.as_of(threads.sort_values("time", kind="stable"), moment)
    notes = Cleaning().dropped(posted) if method == "paper" else pd.Series("", posted.index)

    is_blank = (posted["title"] + posted["text"]).str.strip() == ""
    if "replies" in posted:
        is_blank &= posted["replies"].map(len) == 0
    notes[is_blank] = "no title or text"
    notes = notes.reindex(threads.index, fill_value="posted after the moment")

    kept = posted[notes[posted.index] == ""]
    if kept.empty:
        raise LabError(f"No thread is left to rank: {', '.join(notes.unique())}.")
    return kept, notes


def _log_what_the_ranking_uses(threads: pd.DataFrame, moment: pd.Timestamp) -> None:
    """Warn of the features that the threads cannot supply, and say what counts as activity."""
    for cause, features in missing_features_by_cause(threads).items():
        names = say(", ").join(map(say, features))
        log.warning(say("Could not use {names}: {cause}.", names=names, cause=say(cause)))
    log.info("Activity is counted from %s.", describe_activity(threads, moment))


def _warn_if_nothing_is_current(features: pd.DataFrame, period_hours: float) -> None:
    if len(features) > 1 and not features["current"].any():
        message = "The last %g hours do not part the topics; try --at or --period-hours."
        log.warning(message, period_hours)


def _read_judgements(
    source: Source, threads: pd.DataFrame, topic_of: pd.Series, topic_order: pd.Index
) -> np.ndarray:
    """Return the judgements that compare two ranked topics, with shape (n_pairs, 2).

    Each pair is the topic judged above and the one judged below, as positions in `topic_order`.
    """
    wanted = WantedColumns(columns=["above", "below"], needed=[["above"], ["below"]], option="")
    judgements = read_frame(source, wanted)
    threads_above = find_threads(judgements["above"], judgements["place"], threads)
    threads_below = find_threads(judgements["below"], judgements["place"], threads)

    # (n_threads,), with -1 for a thread that was left out.
    topic_position = topic_order.get_indexer(topic_of.reindex(threads.index))
    above = topic_position[threads_above]
    below = topic_position[threads_below]
    is_usable = (above >= 0) & (below >= 0) & (above != below)
    if not is_usable.any():
        raise LabError(
            "No judgement compares two ranked topics: each has threads of one topic, or none."
        )
    if not is_usable.all():
        message = "%d judgements do not compare two ranked topics, and say nothing."
        log.warning(message, (~is_usable).sum())
    return np.column_stack([above, below])[is_usable]


def _learn_ranker(features: pd.DataFrame, pairs: np.ndarray) -> ranking.TopicRanker:
    """Fit the features' weights to the judged pairs, and tell the user what they are."""
    ranker = ranking.TopicRanker(weights=None).fit(features, pairs)
    if not ranker.weights_.any():
        raise LabError("The judgements favour no feature: each topic judged above is no hotter.")
    require_nonzero_scores(ranker, features)
    listed = ", ".join(f"{feature}={weight:.2f}" for feature, weight in ranker.weights_.items())
    log.warning("Learnt weights: %s.", listed)
    return ranker


def _with_ranked_topics(threads: pd.DataFrame, summaries: pd.DataFrame) -> pd.DataFrame:
    """Rank the topics, and return the threads with `COLUMNS`.

    Of topics with the same score, the one with more threads comes first.
    """
    ranked = summaries.sort_values(["score", "threads"], ascending=False, kind="stable")
    ranked = ranked.rename(columns={"title": "label"})
    ranked["rank"] = range(1, len(ranked) + 1)
    result = threads.join(ranked.add_prefix("topic_"), on="topic")
    return result[COLUMNS].astype({"topic": "Int64", "topic_rank": "Int64"})


def read_moment(at: str | datetime) -> pd.Timestamp:
    """Parse the moment of a ranking, in any form that a table's times may have."""
    try:
        return pd.Timestamp(parse_time(str(at)))
    except ValueError as error:
        raise LabError(f"The moment {at!r} {error}.") from None


def read_weights(text: str) -> dict[str, float]:
    """Parse the weights of the ranking's features.

    >>> read_weights("current=2, latest=0.5")
    {'current': 2.0, 'latest': 0.5}
    """
    weights = {}
    for pair in text.replace(" ", "").replace("，", ",").split(","):
        if not pair:
            continue
        name, _, number = pair.partition("=")
        require_choice("ranking feature", name, ranking.FEATURES)
        if not _WEIGHT.fullmatch(number):
            raise LabError(f"The weight of {name} must be a number of 0 or more, as in {name}=2.")
        weights[name] = float(number)
    return weights
