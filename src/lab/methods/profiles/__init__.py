"""Extract an expert's profile, such as their name, rank and date of birth, from a page about them.

`paper_profile` is the method of Zhu, Zhou, Yin, Chen and Liu, and `profile` is ours. Each maps a
`Page` to a dict from field name to `Field`.
"""

from lab.methods.profiles.fields import FIELDS, PAPER_FIELDS, Field, Profile
from lab.methods.profiles.ours.ranker import FACTORS, profile
from lab.methods.profiles.paper import FEATURES, feature_fields, name_candidates, paper_profile

__all__ = [
    "FACTORS",
    "FEATURES",
    "FIELDS",
    "PAPER_FIELDS",
    "Field",
    "Profile",
    "feature_fields",
    "name_candidates",
    "paper_profile",
    "profile",
]
