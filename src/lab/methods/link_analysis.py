"""Link analysis on sparse matrices, from Wen (2009), section 2.1.

`links` is a matrix of shape (n_pages, n_pages), dense or sparse. `links[i, j]` is the weight of the
link from page i to page j, and 0 if there is none. Equation numbers are the thesis's.
"""

from collections.abc import Iterator
from itertools import islice
from typing import TypeAlias

import numpy as np
from scipy import sparse

from lab.errors import LabError

LinkMatrix: TypeAlias = np.ndarray | sparse.sparray | sparse.spmatrix

MAX_ROUNDS = 10_000
DECIMALS = 12  # similarities are rounded to this, so that noise in the arithmetic breaks no tie


def settle(rounds: Iterator[np.ndarray], tolerance: float = 1e-10) -> np.ndarray:
    """Run an iteration until its scores stop changing. It is an error if they never do.

    Parameters
    ----------
    rounds
        The scores of each round, as from `pagerank_rounds` or `hits_rounds`.
    tolerance
        The scores have settled once their absolute changes in a round add up to less than this.

    Returns
    -------
    ndarray
        The scores of the first such round.

    Examples
    --------
    >>> import numpy as np
    >>> from lab.methods.link_analysis import settle
    >>> halving = (np.array([0.5**n]) for n in range(100))
    >>> settle(halving, tolerance=0.1).tolist()
    [0.0625]
    """
    previous = next(rounds)
    for scores in islice(rounds, MAX_ROUNDS):
        if np.abs(scores - previous).sum() < tolerance:
            return scores
        previous = scores
    raise LabError(f"The scores did not converge in {MAX_ROUNDS:,} rounds.")


def pagerank_rounds(
    links: LinkMatrix, jump: float = 0.15, relevance: np.ndarray | None = None
) -> Iterator[np.ndarray]:
    """Yield PageRank after each round, without end. These are equations 2.2 and 2.3.

    A page without links out, a rank sink, sends its surfer on a jump.

    Parameters
    ----------
    links
        `links[i, j]` is the weight of the link from page i to page j.
    jump
        The probability that the surfer jumps, and follows no link.
    relevance
        Each page's relevance to a topic. Jumps land in proportion to it, or else evenly.

    Yields
    ------
    ndarray
        The ranks, with shape (n_pages,), which add up to 1. The first are the even starting ranks.

    Examples
    --------
    >>> import numpy as np
    >>> from lab.methods.link_analysis import pagerank_rounds
    >>> rounds = pagerank_rounds(np.array([[0, 1], [0, 0]]), jump=0.5)
    >>> next(rounds).tolist(), next(rounds).tolist()
    ([0.5, 0.5], [0.375, 0.625])
    """
    if not 0 < jump <= 1:
        raise LabError(f"jump must be above 0 and at most 1, not {jump}.")
    matrix = sparse.csr_array(links, dtype=float)
    n_pages = matrix.shape[0]
    landing = np.ones(n_pages) if relevance is None else np.asarray(relevance, dtype=float)
    if not landing.sum() > 0:
        raise LabError("No page is relevant to the topic, so the surfer has nowhere to land.")
    landing = landing / landing.sum()

    out_degrees = matrix.sum(axis=1)
    share_per_link = np.divide(1 - jump, out_degrees, out=np.zeros(n_pages), where=out_degrees > 0)
    inward = matrix.T
    rank = np.full(n_pages, 1 / n_pages)
    while True:
        yield rank
        followed = inward @ (rank * share_per_link)
        rank = followed + (1 - followed.sum()) * landing


def pagerank(
    links: LinkMatrix, jump: float = 0.15, relevance: np.ndarray | None = None
) -> np.ndarray:
    """Give each page's PageRank: the share of its time that a random surfer spends there.

    Parameters
    ----------
    links
        `links[i, j]` is the weight of the link from page i to page j.
    jump
        The probability that the surfer jumps, and follows no link.
    relevance
        Each page's relevance to a topic. With it, this is topic-sensitive PageRank.

    Returns
    -------
    ndarray
        The ranks, with shape (n_pages,), which add up to 1.

    Examples
    --------
    >>> import numpy as np
    >>> from lab.methods.link_analysis import pagerank
    >>> links = np.array([[0, 1, 1], [0, 0, 1], [1, 0, 0]])
    >>> (39 * pagerank(links, jump=0.5)).round(6).tolist()
    [14.0, 10.0, 15.0]
    """
    return settle(pagerank_rounds(links, jump, relevance))


def community(ranks: np.ndarray, threshold: float = 2.0) -> np.ndarray:
    """Find a topic's community: the pages whose topic-sensitive PageRank is high.

    Parameters
    ----------
    ranks
        Each page's rank. They add up to 1.
    threshold
        A member's rank is above this multiple of an even share, 1 / n_pages.

    Returns
    -------
    ndarray
        The members' numbers, in order.

    Examples
    --------
    >>> import numpy as np
    >>> from lab.methods.link_analysis import community
    >>> community(np.array([0.1, 0.6, 0.2, 0.1])).tolist()
    [1]
    """
    return np.flatnonzero(ranks * len(ranks) > threshold)


def root_set(similarity: np.ndarray, size: int = 200) -> np.ndarray:
    """Find the root set of HITS: the pages most like the query.

    Parameters
    ----------
    similarity
        Each page's similarity to the query. A page with 0 is never taken.
    size
        The most pages to take. The thesis takes about 200.

    Returns
    -------
    ndarray
        The pages' numbers, the most similar first. A tie goes to the earlier page.

    Examples
    --------
    >>> import numpy as np
    >>> from lab.methods.link_analysis import root_set
    >>> root_set(np.array([0.2, 0.0, 0.9]), size=3).tolist()
    [2, 0]
    """
    best = np.argsort(-similarity.round(DECIMALS), kind="stable")[:size]
    return best[similarity[best] > 0]


def base_set(links: LinkMatrix, root: np.ndarray) -> np.ndarray:
    """Find the base set of HITS: the root set, the pages it links to, and those that link to it.

    Parameters
    ----------
    links
        `links[i, j]` is the weight of the link from page i to page j.
    root
        The numbers of the root set's pages.

    Returns
    -------
    ndarray
        The pages' numbers, in order.

    Examples
    --------
    >>> import numpy as np
    >>> from lab.methods.link_analysis import base_set
    >>> chain = np.eye(5, k=1)  # 0 links to 1, 1 to 2, and so on
    >>> base_set(chain, np.array([2])).tolist()
    [1, 2, 3]
    """
    in_root = np.zeros(links.shape[0])
    in_root[root] = 1
    links_to_root = links @ in_root
    links_from_root = links.T @ in_root
    return np.flatnonzero(in_root + links_to_root + links_from_root)


def _unit(scores: np.ndarray) -> np.ndarray:
    return scores / (np.linalg.norm(scores) or 1)


def hits_rounds(links: LinkMatrix) -> Iterator[np.ndarray]:
    """Yield the scores of HITS after each round, without end. These are equations 2.4 to 2.7.

    Parameters
    ----------
    links
        `links[i, j]` is the weight of the link from page i to page j.

    Yields
    ------
    ndarray
        Shape (2, n_pages): the authorities and then the hubs, each at unit length. The first are
        the even starting scores.

    Examples
    --------
    >>> import numpy as np
    >>> from lab.methods.link_analysis import hits_rounds
    >>> rounds = hits_rounds(np.array([[0, 1], [0, 0]]))
    >>> next(rounds).round(2).tolist()
    [[0.71, 0.71], [0.71, 0.71]]
    >>> next(rounds).round(2).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    matrix = sparse.csr_array(links, dtype=float)
    inward = matrix.T
    authority = _unit(np.ones(matrix.shape[0]))
    hub = authority
    while True:
        yield np.stack([authority, hub])
        authority = _unit(inward @ hub)
        hub = _unit(matrix @ authority)


def hits(links: LinkMatrix, tolerance: float = 1e-10) -> np.ndarray:
    """Score pages by HITS: a good authority has links from good hubs, which link to such pages.

    Parameters
    ----------
    links
        `links[i, j]` is the weight of the link from page i to page j.
    tolerance
        The rounds end once the scores' absolute changes add up to less than this.

    Returns
    -------
    ndarray
        Shape (2, n_pages): the authorities and then the hubs, each at unit length.

    Examples
    --------
    >>> import numpy as np
    >>> from lab.methods.link_analysis import hits
    >>> authority, hub = hits(np.array([[0, 1, 1], [0, 0, 0], [0, 0, 0]]))
    >>> authority.round(2).tolist(), hub.round(2).tolist()
    ([0.0, 0.71, 0.71], [1.0, 0.0, 0.0])
    """
    return settle(hits_rounds(links), tolerance)


def arc(links: LinkMatrix, topic_words: LinkMatrix, tolerance: float = 1e-10) -> np.ndarray:
    """Score pages by ARC, which is HITS with each link weighing 1 plus its number of topic words.

    Parameters
    ----------
    links
        `links[i, j]` is the weight of the link from page i to page j.
    topic_words
        `topic_words[i, j]` counts the topic's words in and around the text of that link.
    tolerance
        The rounds end once the scores' absolute changes add up to less than this.

    Returns
    -------
    ndarray
        Shape (2, n_pages): the authorities and then the hubs, each at unit length.

    Examples
    --------
    >>> import numpy as np
    >>> from lab.methods.link_analysis import arc
    >>> links = np.array([[0, 1, 1], [0, 0, 0], [0, 0, 0]])
    >>> topic_words = np.array([[0, 2, 3], [0, 0, 0], [0, 0, 0]])  # so the links weigh 3 and 4
    >>> arc(links, topic_words)[0].round(2).tolist()
    [0.0, 0.6, 0.8]
    """
    matrix = sparse.csr_array(links, dtype=float)
    return hits(matrix + matrix.multiply(topic_words), tolerance)


def average(links: LinkMatrix, similarity: np.ndarray) -> np.ndarray:
    """Score each page by equation 2.8: the mean query similarity of the pages that link to it.

    Parameters
    ----------
    links
        `links[i, j]` is above 0 if page i links to page j. The weight plays no part.
    similarity
        Each page's similarity to the query.

    Returns
    -------
    ndarray
        Shape (n_pages,). A page that nothing links to scores 0.

    Examples
    --------
    >>> import numpy as np
    >>> from lab.methods.link_analysis import average
    >>> links = np.array([[0, 0, 1], [0, 0, 1], [0, 0, 0]])
    >>> average(links, np.array([0.8, 0.2, 0.1])).tolist()
    [0.0, 0.0, 0.5]
    """
    inward = sparse.csr_array(links, dtype=float).sign().T
    return inward @ similarity / np.maximum(inward.sum(axis=1), 1)


def sim(links: LinkMatrix, similarity: np.ndarray) -> np.ndarray:
    """Score each page by equation 2.9: its `average`, plus its own similarity to the query.

    Parameters
    ----------
    links
        `links[i, j]` is above 0 if page i links to page j. The weight plays no part.
    similarity
        Each page's similarity to the query.

    Returns
    -------
    ndarray
        Shape (n_pages,).

    Examples
    --------
    >>> import numpy as np
    >>> from lab.methods.link_analysis import sim
    >>> links = np.array([[0, 0, 1], [0, 0, 1], [0, 0, 0]])
    >>> sim(links, np.array([0.8, 0.2, 0.1])).tolist()
    [0.8, 0.2, 0.6]
    """
    return similarity + average(links, similarity)
