"""Walking up a tree that is given as a dict from each node to its parent."""

from collections.abc import Mapping


def ancestors(parents: Mapping[str, str], page: str) -> list[str]:
    """From the page's parent upwards. Stops short of a cycle, which a user's method may make."""
    chain = {page: None}
    while page in parents and (page := parents[page]) not in chain:
        chain[page] = None
    return list(chain)[1:]
