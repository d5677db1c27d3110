"""Topic detection (话题发现). A method's `fit_predict` takes threads and gives topic numbers.

Threads are a DataFrame in time order, with `title`, `text` and `replies` (lists of texts).
"""

from lab.methods.topics.baselines import average_linkage, k_means
from lab.methods.topics.cleaning import Cleaning
from lab.methods.topics.concepts import ConceptSpace
from lab.methods.topics.ours.detector import topic_detector
from lab.methods.topics.ours.labels import describe_topics
from lab.methods.topics.ours.regrouping import Regrouping
from lab.methods.topics.paper import paper_detector
from lab.methods.topics.single_pass import SinglePass
from lab.methods.topics.vectors import ThreadVectors

__all__ = [
    "Cleaning",
    "ConceptSpace",
    "Regrouping",
    "SinglePass",
    "ThreadVectors",
    "average_linkage",
    "describe_topics",
    "k_means",
    "paper_detector",
    "topic_detector",
]
