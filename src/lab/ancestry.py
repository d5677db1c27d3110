"""Walking up a tree that is given as a dict from each node to its parent."""

from collections.abc import Mapping


def ancestors(parents: Mapping[str, str], page: str) -> list[str]:
    """The page's parent, grandparent and so on. Stops short of a cycle, which a method may make.

    >>> ancestors({"post": "news", "news": "home"}, "post")
    ['news', 'home']
    """
    chain = []
    seen = {page}
    while page in parents and parents[page] not in seen:
        page = parents[page]
        chain.append(page)
        seen.add(page)
    return chain
