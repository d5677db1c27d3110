"""Solutions to the exercises of lessons/forum_topics.ipynb. Paste one over its stub."""

import math


def tf_idf(counts, spread, total):
    weights = [tf * math.log(total / n + 0.01) for tf, n in zip(counts, spread, strict=True)]
    return [weight / math.hypot(*weights) for weight in weights]


def b_cubed_precision(labels, clusters):
    # Every item alone scores 1, but then its recall is tiny.
    pairs = list(zip(labels, clusters, strict=True))
    return sum(pairs.count(pair) / clusters.count(pair[1]) for pair in pairs) / len(pairs)


def two_orders(a, between, b):
    # A centroid that has already moved towards b can catch it; a alone cannot.
    return [a, between, b], [a, b, between]
