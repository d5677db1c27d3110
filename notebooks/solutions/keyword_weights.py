"""Solutions to the exercises of keyword_weights.ipynb. Paste one over its stub."""


def score(f, p, n):
    positive = sum(count * weight for count, weight in zip(f, p, strict=True))
    negative = sum(count * weight for count, weight in zip(f, n, strict=True))
    return positive / (positive + negative)


def learn_own(p, n, beta):
    scale = (sum(p) + sum(n)) / (sum(p) + beta * sum(n))
    return [weight * scale for weight in p], [weight * beta * scale for weight in n]


def positive_share(own, other, beta):
    # Rescaling multiplies p and n alike. With ten classes a common word has nine times as many
    # other pages as own, so every class turns against it: the method is blind to class sizes.
    return beta**other / (beta**other + beta**own)
