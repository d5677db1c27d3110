"""Expert profiles. Each method maps a `Page` to a dict from field name to `Field`."""

from lab.methods.profiles.anchored import FACTORS, profile
from lab.methods.profiles.fields import FIELDS, Field, Profile
from lab.methods.profiles.paper import paper_profile

__all__ = ["FACTORS", "FIELDS", "Field", "Profile", "paper_profile", "profile"]
