"""Solutions to the exercises of lessons/title_classification.ipynb. Paste one over its stub."""

import lab


def likelihood(word, class_words):
    return (1 + class_words.count(word)) / (len(set(class_words)) + len(class_words))


def total_likelihood(class_words, all_words):
    # The fewer distinct words a class has, the further the sum is above 1: small classes gain.
    return (len(all_words) + len(class_words)) / (len(set(class_words)) + len(class_words))


def longest_line(html):
    # It keeps one paragraph of many, and on a short story it picks the disclaimer.
    return max(lab.Page(html).text.split("\n"), key=len)
