"""Our methods as scikit-learn estimators, the pretrained encoder, and the SVM baselines.

They are gathered here, apart from their methods' packages, because scikit-learn is slow to import.
"""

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
