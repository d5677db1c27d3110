"""What a cue gives, and one piece of reasoning that two cues share."""

from collections.abc import Iterator, Mapping

from lab.methods.hierarchy.ours.survey import Survey

# Each piece is (child, parent, the feature's name, its value from 0 to 1). A value of 0 proposes
# nothing, and of several values for one feature the largest counts.
Evidence = Iterator[tuple[str, str, str, float]]
NEARLY_ALL = 0.9  # of a site's pages. What so many share is the site's, and no section's


def above_a_lister(survey: Survey, parent_of: Mapping[str, str]) -> Evidence:
    """A section's page often repeats what its subsections list.

    So if a page lists the child, and that page's likely parent lists it too, propose that parent.
    """
    for child, listers in survey.listers.items():
        for lister in listers:
            above = parent_of.get(lister, survey.home)
            if child in survey.entries[lister] and above != survey.home and above in listers:
                yield child, above, "above a lister", 1
