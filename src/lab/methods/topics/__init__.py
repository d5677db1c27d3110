"""Topic detection (话题发现): grouping a forum's threads by the event that they discuss.

Threads are a DataFrame in time order, with `title`, `text` (the opening post) and `replies` (a
list of texts). A detector's `fit_predict` takes the threads and gives each a topic number.
`paper_detector` is the method of Wen (2009), and `topic_detector` is ours.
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
