"""The cues `listing`, `siblings` and `backlinks`: links in a page's own content."""

from collections import Counter, defaultdict

from lab.methods.hierarchy.ours.cues.evidence import Evidence
from lab.methods.hierarchy.ours.survey import Survey

MOST_LISTERS = 12  # that are proposed for one child
MOST_FOLDER_LISTERS = 3  # that are proposed for a whole folder
MOST_PEER_LINKS = 2  # in a block that only leads to peers, as "previous" and "next" do
MOST_CATEGORY_LINKS = 8  # in a block that names a page's categories


def _likeliest_listers(survey: Survey, child: str) -> list[str]:
    """The pages that list the child. Entries come before mentions, and rare links before common."""

    def unlikeliness(parent: str) -> tuple[bool, bool, int]:
        link = survey.listers[child][parent]
        is_entry = parent == survey.home or child in survey.entries[parent]
        return not is_entry, link.in_passing, survey.link_uses[link.block, child]

    return sorted(survey.listers[child], key=unlikeliness)[:MOST_LISTERS]


def listing(survey: Survey) -> Evidence:
    """The parent lists the child in its own content, among few rivals and few strangers."""
    for child, links in survey.listers.items():
        parents = _likeliest_listers(survey, child)
        list_size = {parent: len(survey.blocks[parent][links[parent].block]) for parent in parents}
        true_lists = [p for p in parents if child in survey.entries[p] and list_size[p] > 1]
        fewest_listed = min((survey.n_listed[parent] for parent in true_lists), default=0)
        for parent in parents:
            link = links[parent]
            is_peer = list_size[parent] <= MOST_PEER_LINKS and link.block in survey.blocks[child]
            if parent == survey.home:
                yield child, parent, "home lists", 1
                continue
            if link.in_passing or is_peer:
                yield child, parent, "mentions", 1
                continue
            yield child, parent, "lists", 1
            yield child, parent, "list share", list_size[parent] / (survey.n_listed[parent] + 1)
            if survey.block_uses[link.block] > 1:  # on one page, any block is exclusive
                yield child, parent, "exclusive block", survey.exclusivity[link.block]
            if parent in true_lists and survey.n_listed[parent] == fewest_listed:
                yield child, parent, "narrowest list", 1
            if parent in survey.wider_lists[child]:  # a narrower list below it has the child too
                yield child, parent, "holds a rival", 1


def siblings(survey: Survey) -> Evidence:
    """If news.html lists some pages of the folder 2024/, it may be the parent of the rest too."""
    folders = defaultdict(list)
    for page in survey.pages:
        folders[survey.folder[page]].append(page)
    for folder, pages in folders.items():
        listed_by: Counter[str] = Counter()
        for page in pages:
            for lister in survey.listers[page]:
                if lister != survey.home and survey.folder[lister] != folder:
                    listed_by[lister] += 1
        for parent, count in listed_by.most_common(MOST_FOLDER_LISTERS):
            if count == 1:
                continue
            overlap = count / max(survey.n_listed[parent], len(pages))
            for page in pages:
                yield page, parent, "lists its folder", overlap


def backlinks(survey: Survey) -> Evidence:
    """The child links to the parent alone in a block, as its siblings do: "Category: Tea"."""
    for child in survey.pages:
        for block, targets in survey.blocks[child].items():
            if len(targets) > MOST_CATEGORY_LINKS:
                continue
            for parent in targets:
                # Some of the pages with this block link there, but not all, as in a menu they do.
                is_shared_by_some = 1 < survey.link_uses[block, parent] < survey.block_uses[block]
                if is_shared_by_some and block not in survey.blocks[parent]:
                    yield child, parent, "category link", 1 / len(targets)
