"""Our methods as estimators, and the SVM baselines. Apart, as scikit-learn loads slowly."""

from lab.methods.classification.encoder import Encoder
from lab.methods.classification.training import TextClassifier
from lab.methods.extraction.ours.learning import BodyExtractor
from lab.methods.hierarchy.ours.learning import ParentRanker
from lab.methods.profiles.ours.learning import ProfileRanker
from lab.methods.svm import character_svm, word_svm

__all__ = [
    "BodyExtractor",
    "Encoder",
    "ParentRanker",
    "ProfileRanker",
    "TextClassifier",
    "character_svm",
    "word_svm",
]
