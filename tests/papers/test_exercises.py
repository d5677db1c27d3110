"""Each exercise refuses plausible wrong answers, and takes unusual right ones."""

import json
import math
import re
import sys
from collections import Counter, defaultdict
from decimal import Decimal
from fractions import Fraction
from itertools import count, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lab
from lab.classroom.feedback import feedback_on
from lab.classroom.values import same_value, to_builtin
from lab.display.lessons import use_language
from lab.exercises import EXERCISES, check

A = np.array


def into(links):
    return Counter(page for pages in links.values() for page in pages)


def forgets_to_return(m, n, rounds):
    print(m)


def unit(vector):
    return A(vector) / np.linalg.norm(vector)


def menus_removed(links, share):
    menu = [page for page, n in into(links).items() if n > share * len(links)]
    kept = defaultdict(list)
    for page in links:
        kept[page] += [to for to in links[page] if to not in menu]
    return kept


def lines(html):
    return lab.Page(html).text.splitlines()


def trained_share(own, other, beta):
    p = n = Fraction(1)
    for is_own in [True] * own + [False] * other:
        p, n = (p, n * Fraction(beta)) if is_own else (p * Fraction(beta), n)
    return p / (p + n)


def birth_by_splitting(text):
    dates = [part.split("（")[1].split(".") for part in text.split("，") if "- ）" in part]
    return np.str_(f"{dates[0][0]}-{dates[0][1]:0>2}") if dates else None


def topic_count(threads, threshold, moving=True):
    sums = []
    for x in map(unit, threads):
        cosines = [x @ unit(total) for total in sums]
        if max(cosines, default=0) <= threshold:
            sums.append(x)
        elif moving:
            sums[np.argmax(cosines)] += x
    return len(sums)


def over_orders(threads, threshold, **how):
    counts = [topic_count(order, threshold, **how) for order in permutations(threads)]
    return min(counts), max(counts)


def simulated_dominance(m, n, rounds):
    hubs = A([1.0, 1.0])
    for _ in range(rounds):
        authorities = hubs * [m, n]
        hubs = unit(authorities * [m, n])
    return authorities[0] / authorities[1]


def per_item(labels, clusters):
    return pd.DataFrame({"l": labels, "c": clusters}).assign(one=1)


# fmt: off
RIGHT = {
    "seeds": [lambda links, k: A(list(links))[np.argsort([-len(to) for to in links.values()], kind="stable")[:k]], lambda links, k: pd.Series(links).map(len).nlargest(k).index, lambda links, k: "".join(p for p, _ in Counter({p: len(to) for p, to in links.items()}).most_common(k))],
    "shared": [lambda t: {p for p, n in into(t).items() if n > 1}, lambda t: (p for p, n in into(t).items() if n >= 2), lambda t: (into(t) - Counter(set(into(t)))).keys()],
    "without_menus": [menus_removed, lambda links, share: pd.Series({p: {t for t in to if into(links)[t] <= share * len(links)} for p, to in links.items()})],
    "likelihood": [lambda w, ws: Fraction(1 + ws.count(w), len({*ws}) + len(ws)), lambda w, ws: np.float32((1 + Counter(ws)[w]) / sum(n + 1 for n in Counter(ws).values()))],
    "total_likelihood": [lambda ws, every: Decimal(len(every) + len(ws)) / (len({*ws}) + len(ws)), lambda ws, every: A(sum(1 + ws.count(w) for w in every) / (len({*ws}) + len(ws)))],
    "longest_line": [lambda html: A(lines(html))[np.argmax([len(x) for x in lines(html)])], lambda html: sorted(lines(html), key=len)[-1]],
    "score": [lambda f, p, n: 1 / (1 + A(f) @ n / (A(f) @ p)), lambda f, p, n: round(float(np.average(p, weights=f) / np.average(np.add(p, n), weights=f)), 5)],
    "learn_own": [lambda p, n, b: A([p, A(n) * b]) * sum(p + n) / (sum(p) + b * sum(n)), lambda p, n, b: (pd.Series(x) * sum(p + n) / (sum(p) + b * sum(n)) for x in (p, A(n) * b))],
    "positive_share": [trained_share, lambda own, other, b: 1 - b**own / (b**own + b**other)],
    "nearest_name": [lambda names, fs: A(list(names))[np.abs(A(list(names.values()))[:, None] - fs).min(axis=1).argmin()], lambda names, fs: min((abs(at - f), name) for name, at in names.items() for f in fs)[1]],
    "bracketed_birth": [birth_by_splitting, lambda text: (m := re.search(r"([\d.]+)- ）", text)) and f"{pd.Timestamp(m[1]):%Y-%m}"],
    "both_recalls": [lambda r, w, m: A([r + w, r]) / (r + w + m), lambda r, w, m: pd.Series({"paper": Fraction(r + w, r + w + m), "today": r / (r + w + m)})],
    "tf_idf": [lambda c, s, t: unit(A(c) * np.log10(t / A(s) + 0.01)), lambda c, s, t: tuple(unit([tf * math.log2(t / n + 0.01) for tf, n in zip(c, s, strict=True)]))],
    "b_cubed_precision": [lambda ls, cs: (per_item(ls, cs).groupby(["l", "c"])["one"].transform("sum") / per_item(ls, cs).groupby("c")["one"].transform("sum")).mean(), lambda ls, cs: np.mean([np.mean(A(ls)[A(cs) == c] == label) for label, c in zip(ls, cs, strict=True)])],
    "fewest_and_most": [over_orders, lambda threads, at: A(over_orders(threads, at), dtype=float)],
    "pagerank_round": [lambda links, rank, d: dict(enumerate(rank @ nx.google_matrix(nx.DiGraph(links), 1 - d))), lambda links, rank, d: [d / len(rank) + (1 - d) * sum(r / row.sum() for r, row in zip(rank, links, strict=True) if row[u]) for u in range(len(rank))]],
    "hits_round": [lambda links, hub: np.stack([a := unit(hub @ links), unit(links @ a)]), lambda links, hub: map(pd.Series, map(unit, (links.T @ hub, links @ links.T @ hub)))],
    "dominance": [simulated_dominance, lambda m, n, r: Fraction(m, n) ** (2 * r - 1)],
}
# Each with words from the hint that it should get.
WRONG = {
    "seeds": [(lambda links, k: list(links)[:k], "Sort by"), (lambda links, k: {*sorted(links, key=lambda p: -len(links[p]))[:k]}, "a set has none"), (lambda links, k: sorted(links, key=lambda p: len(links[p]))[::-1][:k], "reverses its ties"), (lambda links, k: sorted(links, key=lambda p: (-len(links[p]), p))[:k], "whatever its name"), (lambda links, k: sorted(links, key=lambda p: -len(links[p]))[:2], "longest first")],
    "shared": [(lambda t: set.intersection(*map(set, t.values())), "Two members are enough"), (lambda t: [p for p, n in into(t).items() if n == 2], "three or more"), (lambda t: [p for ps in t.values() for p in ps if into(t)[p] > 1], "only once")],
    "without_menus": [(lambda links, s: {p: [t for t in to if into(links)[t] < s * len(links)] for p, to in links.items()}, "exactly"), (lambda links, s: {p: to for p, to in menus_removed(links, s).items() if to}, "every page as a key"), (lambda links, s: menus_removed(links, 0.5), "count the links")],
    "likelihood": [(lambda w, ws: ws.count(w) / len(ws), "Add 1"), (lambda w, ws: (1 + " ".join(ws).count(w)) / (len({*ws}) + len(ws)), "Above the line"), (lambda w, ws: (1 + ws.count(w)) / (len(ws) + len(ws)), "distinct word once"), (lambda w, ws: (1 + ws.count(w)) / (3 + len(ws)), "Above the line")],
    "total_likelihood": [(lambda ws, every: sum((1 + ws.count(w)) / (len(every) + len(ws)) for w in every), "only if"), (lambda ws, every: sum((1 + ws.count(w)) / (len({*ws}) + len(ws)) for w in ws), "not over"), (lambda ws, every: len(every) / len({*ws}), "exercise 1")],
    "longest_line": [(lambda html: max(lines(html)), "alphabetical"), (lambda html: max(re.split("<[^>]*>", html), key=len), "most characters"), (lambda html: max(lines(html), key=lambda line: len(line.encode())), "most characters"), (lambda html: lines(html)[1], "most characters"), (lambda html: max(html.split("\n"), key=len), "HTML itself"), (lambda html: max((n.text() for n in lab.Page(html).dom.css("div")), key=len), "Mend the error")],
    "score": [(lambda f, p, n: A(f) @ p / (A(f) @ (A(p) + 1)), "depend on `n`"), (lambda f, p, n: sum(p) / sum(p + n), "depend on `f`"), (lambda f, p, n: A(f) @ (A(p) / np.add(p, n)) / sum(f), "divide once")],
    "learn_own": [(lambda p, n, b: [x * np.add(p, n) / (p + b * A(n)) for x in (A(p), b * A(n))], "each word alone"), (lambda p, n, b: (p, [b * x for x in n]), "After equation 8"), (lambda p, n, b: A([p, A(n) * b]) * 2 * len(p) / (sum(p) + b * sum(n)), "back to that sum")],
    "positive_share": [(lambda own, other, b: b**own / (b**own + b**other), "Pages of the class shrink"), (lambda own, other, b: own / (own + other), "depend on β"), (lambda own, other, b: (own + 1) / (own + other + 2), "Start from")],
    "nearest_name": [(lambda names, fs: min(names, key=lambda n: sum(abs(names[n] - f) for f in fs)), "not the sum"), (lambda names, fs: min(names, key=lambda n: abs(names[n] - fs[0])), "every feature"), (lambda names, fs: min(names, key=lambda n: abs(names[n] - fs[-1])), "nearest feature")],
    "bracketed_birth": [(lambda t: (m := re.search(r"（(\d{4})\.(\d+)\.\d+- ", t)) and f"{m[1]}-{m[2]}", "two digits"), (lambda t: (m := re.search(r"（(\d+)\.(\d+)\.\d+-", t)) and f"{m[1]}-{m[2]:0>2}", "A range"), (lambda t: (m := re.search(r"(\d+)\.(\d+)\.\d+-", t)) and f"{m[1]}-{m[2]:0>2}", "re.search"), (lambda t: (m := re.search(r"(\d{4})\.(\d+)", t)) and f"{m[1]}-{m[2]:0>2}", "other dates"), (lambda t: (m := re.search(r"（(\d{4})\.(\d)\.\d+-", t)) and f"{m[1]}-0{m[2]}", "re.search")],
    "both_recalls": [(lambda r, w, m: ((r + w) / (r + w + m), r / (r + w)), "is precision"), (lambda r, w, m: (r / (r + w + m), (r + w) / (r + w + m)), "measure first"), (lambda r, w, m: ((r + w) / (r + w + m), r / (r + m)), "all the stated")],
    "tf_idf": [(lambda c, s, t: c * np.log(t / A(s) + 0.01), "Scale the vector"), (lambda c, s, t: unit(c * np.log(t / A(s))), "Add 0.01"), (lambda c, s, t: unit(c * (np.log(t / A(s)) + 0.01)), "Each weight"), (lambda c, s, t: unit(c), "Each weight")],
    "b_cubed_precision": [(lambda ls, cs: sum(max(Counter(A(ls)[A(cs) == c]).values()) for c in {*cs}) / len(ls), "purity"), (lambda ls, cs: np.mean([np.mean(A(cs)[A(ls) == label] == c) for label, c in zip(ls, cs, strict=True)]), "B-cubed recall"), (lambda ls, cs: len({*cs}) / len({*zip(ls, cs, strict=True)}), "For each item")],
    "fewest_and_most": [(lambda threads, at: [topic_count(threads, at)] * 2, "only the given order"), (lambda threads, at: over_orders(threads, at, moving=False), "each order"), (lambda threads, at: [f(topic_count(threads[n:] + threads[:n], at) for n in range(len(threads))) for f in (min, max)], "each order")],
    "pagerank_round": [(lambda links, rank, d: rank @ nx.google_matrix(nx.DiGraph(links), d), "swapped"), (lambda links, rank, d: d / len(rank) + (1 - d) * links.T @ rank, "number of its links out"), (lambda links, rank, d: d * rank + (1 - d) * (rank / links.sum(1)) @ links, "splits its rank")],
    "hits_round": [(lambda links, hub: (unit(links @ hub), unit(links.T @ links @ hub)), "backwards"), (lambda links, hub: (unit(links.T @ hub), unit(links @ hub)), "not from the old hubs"), (lambda links, hub: (unit(links.sum(0)), unit(links @ links.sum(0))), "An authority adds up")],
    "dominance": [(lambda m, n, r: (m / n) ** r, "multiplies twice"), (lambda m, n, r: (m * m / n / n) ** r, "only once"), (lambda m, n, r: 1.5 ** (2 * r - 1), "After round 1")],
}
# fmt: on


@pytest.mark.parametrize("name", EXERCISES)
def test_unusual_right_answers_pass(name):
    assert [feedback_on(EXERCISES[name], answer) for answer in RIGHT[name]] == [""] * len(
        RIGHT[name]
    )


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("name", EXERCISES)
def test_wrong_answers_fail_with_the_hint_that_fits(name):
    exercise = EXERCISES[name]
    for answer, words in [
        *WRONG[name],
        *((wrong, hint) for hint, wrong in exercise.mistakes.items()),
    ]:
        said = feedback_on(exercise, answer)
        assert (
            said.startswith("Not yet") and words.replace("`", "") in said.rpartition("Hint: ")[2]
        ), said


def test_the_smallest_failing_input_is_shown_with_what_was_printed(capsys):
    def wrong_for_several_words(f, p, n):
        print("words:", len(f))
        return p[0] / (p[0] + n[0])

    check("score", wrong_for_several_words)
    out, said = capsys.readouterr()
    f, p, n = map(json.loads, re.findall(r"\[.*?\]", said))
    assert out == "" and len(f) == 2 and said.count("words: 2") == 1
    assert f"It should give: {round(float(np.dot(f, p) / np.dot(f, np.add(p, n))), 5)}" in said


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (forgets_to_return, "have a return?"),
        (lambda m, n, rounds: [m].sort(), "None for every input"),
        (lambda m, n, rounds: never_defined, "Run All Cells"),  # noqa: F821
        (lambda m, n: 1, "just these parameters: m, n, rounds"),
        (lambda m, n, rounds: 1 / 0, "raises:   ZeroDivisionError"),
        (lambda m, n: 1, "raises:   TypeError"),
        (lambda m, n, rounds: round((m / n) ** (2 * rounds - 1), 2), "Do not round"),
        (lambda m, n, rounds: math.nan, "gives:    nan"),
        (lambda m, n, rounds: str((m / n) ** (2 * rounds - 1)), "gives:    '"),
        (lambda m, n, rounds: count(), "gives:    [0, 1, 2"),
    ],
)
def test_other_slips_are_named(answer, words):
    assert words in feedback_on(EXERCISES["dominance"], answer)


def test_an_answer_that_should_be_a_copy_may_not_change_its_input():
    def in_place(links, share):
        links.update(menus_removed(links, share))
        return links

    assert "changes its input" in feedback_on(EXERCISES["without_menus"], in_place)


def test_an_object_that_equals_everything_is_no_answer():
    class Agreeable:
        def __eq__(self, other):
            return True

    assert all(feedback_on(exercise, lambda *_: Agreeable()) for exercise in EXERCISES.values())


def test_a_right_answer_that_warns_writes_nothing_to_standard_error(capsys):
    def warning(m, n, rounds):
        print("RuntimeWarning", file=sys.stderr)
        return simulated_dominance(m, n, rounds)

    use_language("zh")
    check("dominance", warning)
    assert capsys.readouterr() == ("正确，200 组输入全部通过。\n", "")


@given(st.lists(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=2), min_size=1))
def test_a_value_is_the_same_in_any_container_and_not_with_one_number_moved(rows):
    for form in (A(rows), tuple(map(tuple, rows)), map(pd.Series, rows)):
        assert same_value(to_builtin(form, rows), rows)
    assert not same_value([[rows[0][0] + 1 + abs(rows[0][0]), rows[0][1]], *rows[1:]], rows)
    assert not same_value(rows[1:], rows)


def test_an_answer_that_crashes_is_shown_its_own_line_and_no_mathematics():
    def crashes(links, rank, jump):
        spread = np.linalg.inv(rank)
        return spread

    said = feedback_on(EXERCISES["pagerank_round"], crashes)
    line = crashes.__code__.co_firstlineno + 1
    assert re.search(rf"At line {line}: +spread = np.linalg.inv\(rank\)", said)
    assert said.endswith("Call the function on the input above, in a new cell.")


@pytest.mark.parametrize(
    ("ending", "hint"),
    [("-）", "matches no text"), ("[- ]*）", "dash must be there"), (r"\W*）", "dash must be there"), (". ）", "re.search")],
)  # fmt: skip
def test_a_birth_pattern_needs_the_dash_and_is_told_if_it_never_matches(ending, hint):
    def answer(text):
        match = re.search(r"（(\d{4})\.(\d+)\.\d+" + ending, text)
        if match:
            return f"{match[1]}-{match[2]:0>2}"

    assert hint in feedback_on(EXERCISES["bracketed_birth"], answer)
