"""Solutions to the exercises of lessons/keyword_weights.ipynb. Paste one over its stub."""


def score(f, p, n):
    positive = sum(count * weight for count, weight in zip(f, p, strict=True))
    negative = sum(count * weight for count, weight in zip(f, n, strict=True))
    return positive / (positive + negative)


def learn_own(p, n, beta):
    scale = (sum(p) + sum(n)) / (sum(p) + beta * sum(n))
    return [weight * scale for weight in p], [weight * beta * scale for weight in n]


def positive_share(own, other, beta):
    # Rescaling multiplies a word's p and n alike. A word in every page has nine other pages for
    # each own page, so every class turns against it: the method compares counts, not rates.
    return beta**other / (beta**other + beta**own)
