"""Generated tables whose relevant features are known. `python -m tests.core.selection.samples` measures the rates."""

import sys
from collections import Counter

import numpy as np

from explorer.core.selection.sample_relevance import SampleRelevance
from tests.core.selection.problems import problem_of


def grades(columns, classes):
    """A letter for each column: strong, weak, relevant (one of those two), irrelevant or undecided."""
    relevance = SampleRelevance(problem_of(np.column_stack(columns), np.unique(classes, return_inverse=True)[1]))
    verdicts = map(relevance.verdict, range(len(columns)))
    return "".join("r" if verdict.reason == "strong or weak" else verdict.grade[0] for verdict in verdicts)


def any_relevant(letters):
    return any(letter in "swr" for letter in letters)


def rules(rng, rows):
    """Name → the columns, the classes and the right grades."""
    a, b, c, blur = rng.normal(size=(4, rows))
    p, q, r, s = rng.integers(2, size=(4, rows))
    first, second, kind = rng.integers(3, size=(3, rows))
    ratings, luck = rng.integers(1, 6, size=(3, rows)), rng.random(rows)
    xor, corral = (a > 0) ^ (b > 0), p & q | r & s
    return {
        "one effect": ([a * 1e-6], a + blur / 2 > 0, "s"),
        "a sum": ([a, b * 1e5, c + 1e9], a + b + c + blur / 2 > 0, "sss"),
        "xor": ([a, b], xor ^ (luck < 0.1), "ss"),
        "xor off center": ([a, b], (a > 0.6) ^ (b > -0.4), "ss"),
        "xor of three": ([a, b, c], xor ^ (c > 0), "sss"),
        "xor with a switch": ([p, a], p ^ (a > 0), "ss"),
        "parity of four": ([p, q, r, s], p ^ q ^ r ^ s, "ssss"),
        "a ring": ([a, b], a**2 + b**2 > 1.4, "ss"),
        "a rare class": ([a, b], a + b > 2.2, "ss"),
        "three blobs": ([a + 4 * (kind == 1), b + 4 * (kind == 2)], kind, "ss"),
        "five classes": ([a, b], np.digitize(a + b, [-1.2, -0.4, 0.4, 1.2]), "ss"),
        "ratings": (list(ratings), ratings.sum(axis=0) + blur > 9.5, "sss"),
        "monk": ([first, second, p & q], (first == second) | p & q, "sss"),
        "a copy in other units": ([a, b, (32 - 1.8 * a).round(1)], xor, "wsw"),
        "a curved copy": ([a, b, np.exp(2 * a)], a + b > 0, "wsw"),
        "a flipped copy": ([p, q, 1 - p], p ^ q ^ (luck < 0.1), "wsw"),
        "a blurred copy": ([a, b, a + blur / 2], a + b > 0, "ssw"),
        "a total": ([a, b, a + b], a + b + blur / 3 > 0, "www"),
        "a decoy": ([a, b, xor ^ (luck < 0.25)], xor, "ssw"),
        "corral": ([p, q, r, s, corral ^ (luck < 0.25)], corral, "ssssw"),
        "only the odds": ([p], luck < 0.65 + 0.2 * p, "i"),
    }


def noise(rng, rows, count):
    """Columns of one kind, or of mixed kinds."""
    kinds = [
        lambda: rng.normal(size=rows) * 10.0 ** rng.integers(-6, 7),
        lambda: rng.integers(2, size=rows),
        lambda: rng.integers(1, 6, size=rows),
        lambda: rng.random(rows) < rng.choice([0.03, 0.1, 0.3]),
        lambda: np.where(rng.random(rows) < 0.6, 0, rng.exponential(size=rows).round(1)),
        lambda: np.where(rng.random(rows) < 0.1, np.nan, rng.integers(rng.integers(3, 25), size=rows)),
    ]
    picks = rng.integers(len(kinds), size=count)
    return [kinds[pick]() for pick in (picks if rng.random() < 0.3 else [picks[0]] * count)]


def with_noise(seed, counts=(2, 7, 16)):
    """The grades of a table's own columns alone, of those beside noise columns, and of the noise."""
    rng = np.random.default_rng(seed)
    rows = rng.choice([30, 50, 90, 200, 500, 2000])
    if seed % 2:
        shares = rng.dirichlet(np.full(rng.choice([2, 2, 3, 6]), rng.choice([1, 30])))
        columns, classes = [], rng.choice(len(shares), rows, p=shares)
    else:
        known = list(rules(rng, rows).values())
        columns, classes, _ = known[rng.integers(len(known))]
    found = grades(columns + noise(rng, rows, min(rng.choice(counts), 16 - len(columns))), classes)
    return grades(columns, classes) if columns else "", found[: len(columns)], found[len(columns) :]


def measure(tables):
    results = [with_noise(seed) for seed in range(tables)]
    print("Noise called relevant:", sum(any_relevant(found) for _, _, found in results), "of", tables)
    print("Verdicts changed by noise:", sum(alone != beside for alone, beside, _ in results), "of", (tables + 1) // 2)
    for rows in (60, 200, 600, 3000):
        counts = Counter()
        for seed in range(max(1, tables // 50)):
            for columns, classes, expected in rules(np.random.default_rng([rows, seed]), rows).values():
                for found, right in zip(grades(columns, classes), expected, strict=True):
                    counts["right" if found == right else "undecided" if found in "ur" else "wrong"] += 1
        print(rows, "rows:", {name: f"{count / counts.total():.1%}" for name, count in counts.items()})


if __name__ == "__main__":
    measure(int(sys.argv[1]) if len(sys.argv) > 1 else 5000)
