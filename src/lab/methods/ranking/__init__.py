"""Topic ranking (话题排序), reconstructed from the abstract and outline of Wen (2009).

It has three steps. `thread_activity` or `snapshot_activity` lists what happened to each topic, and
when. `topic_features` sums that up as eight features at a given moment. `TopicRanker` scores each
topic by a weighted sum of those features.

The eight features and the weighted sum are the thesis's. It gives no formulas, so the scaling of
the features and the loss that learns the weights are our reconstruction. `ours` adapts the method
to a user's table that lacks times or replies.
"""

from lab.methods.ranking.activity import as_of, snapshot_activity, thread_activity
from lab.methods.ranking.features import FEATURES, topic_features
from lab.methods.ranking.paper import TopicRanker, judgements_from

__all__ = [
    "FEATURES",
    "TopicRanker",
    "as_of",
    "judgements_from",
    "snapshot_activity",
    "thread_activity",
    "topic_features",
]
