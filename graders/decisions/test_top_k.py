"""The grader for `top_k`."""

import heapq
from itertools import permutations

import numpy as np

from graders.decisions.common import DISCRETE
from graders.decisions.inputs import HAIR, risks, tied_in_pairs
from graders.shared.scores import crowded_scores, spread_scores
from logitlab.authoring import Exercise
from solutions import decisions

BANNED = ["sklearn"]


def rankings(p, k):
    """Every right answer to `top_k`: each way to order the equal risks that reach the first k places."""
    found = [()]
    for risk in np.unique(p)[::-1]:
        tied = np.flatnonzero(p == risk).tolist()
        room = min(len(tied), k - len(found[0]))
        found = [start + more for start in found for more in permutations(tied, room)]
    return [np.array(ranking, dtype=int) for ranking in found]


top_k = Exercise(
    decisions.top_k,
    tolerance=DISCRETE,
    ties=rankings,
    hints=[
        "`np.argsort` gives the positions that would sort an array. In which direction?",
        "Put the positions in the right order first, and only then keep k of them.",
    ],
)
top_k.check("ordinary cases", risks(), cases=24, weight=3, examples=[(np.array([0.2, 0.7, 0.1, 0.9]), 2)])
top_k.check(
    "k = 1, k = n and k > n",
    risks().map(lambda case: (case[0], len(case[0]) + case[1] - 2)),
    cases=6,
    edge=True,
    examples=[*((np.array([0.2, 0.7, 0.4]), k) for k in (1, 3, 4, 5, 100)), (np.array([0.4]), 1), (np.array([0.4]), 2)],
)
top_k.check("k = 0", examples=[(np.array(p), 0) for p in ([0.2, 0.7], [0.4], [0.5, 0.1, 0.9, 0.3])], edge=True)
top_k.check(
    "equal, close and extreme risks, and long arrays",
    risks(tied_in_pairs, (4, 5, 7)) | risks(crowded_scores),
    cases=12,
    edge=True,
    examples=[
        *((np.array([0.7, 0.2, 0.7]), k) for k in (1, 2, 3)),
        *((np.array([0.0, 1.0, 0.0, 0.5, 1.0]), k) for k in (3, 4, 5)),
        (np.array([0.5, 0.0]), 2),
        (np.zeros(3), 2),
        (0.3 + HAIR * np.array([1, 3, 0, 2]), 3),
        (np.array([1e-25, 1e-20, 0.0, 1e-30]), 4),
        *((spread_scores(np.random.default_rng(n), n), k) for n, k in [(700, 400), (1100, 40)]),
    ],
)
top_k.mistake(
    "lowest-first",
    "The order runs from low risk to high. NumPy sorts upwards, so the riskiest cases end up last.",
    "The first index must be that of the largest p. Turn the order round before you keep k of them.",
    lambda p, k: np.argsort(p)[:k],
    lambda p, k: np.argsort(p)[-k:],
    lambda p, k: np.argsort(p)[:k][::-1],
    lambda p, k: np.sort(p)[:k],
    lambda p, k: np.sort(p)[-k:],
)
top_k.mistake(
    "value-not-index",
    "You return the risks themselves. The team needs to know which cases to look into: their positions in p.",
    "`sort` gives the values in order. Which function gives their positions?",
    lambda p, k: np.sort(p)[::-1][:k],
    lambda p, k: np.sort(p)[:k],
    lambda p, k: np.sort(p)[-k:],
)
top_k.mistake(
    "not-ranked",
    "These are the right cases, but in the order of their positions. The riskiest must come first.",
    "A mask, a set or a final sort loses the ranking. At which step does yours go?",
    lambda p, k: np.sort(np.argsort(-p)[:k]),
    lambda p, k: np.sort(np.argsort(-p)[:k])[::-1],
)
top_k.mistake(
    "off-by-one",
    "The ranking is right, but the indices or their number are off by one. Indices start at 0, and a slice "
    "leaves out its end.",
    "With k = 1 you should get exactly one index, that of the largest p. What do you get?",
    lambda p, k: np.argsort(-p)[: k + 1],
    lambda p, k: np.argsort(-p)[: k - 1],
    lambda p, k: np.argsort(-p)[1 : k + 1],
    lambda p, k: np.argsort(-p)[:k] + 1,
)
top_k.mistake(
    "k-ignored",
    "You return the whole ranking. Only its first k places are asked for.",
    "Where does `k` enter your code?",
    lambda p, k: np.argsort(-p),
)
top_k.mistake(
    "zero-k",
    "With k = 0 the result must be empty. A common cause: -0 is 0, so `a[-k:]` is then the whole array.",
    "Follow k = 0 through each slice and loop of your code. Counting from the front needs no special case.",
    lambda p, k: np.argsort(p)[-k:][::-1],
    lambda p, k: np.argsort(-p)[: max(k, 1)],
    symptom="anything",
)
top_k.mistake(
    "scores-rounded",
    "Risks that differ slightly are treated as equal. In a float, `1 - p` is exactly 1 for every p below 1e-17, and "
    "float32 keeps only seven digits.",
    "Try p = [1e-25, 1e-20]. Which way of reversing the order loses no digit?",
    lambda p, k: np.argsort(1 - p, kind="stable")[:k],
    lambda p, k: np.argsort(-p.astype(np.float32), kind="stable")[:k],
)
top_k.unsound(
    lambda p, k: [p.tolist().index(risk) for risk in sorted(p, reverse=True)[:k]],
    lambda p, k: np.argsort(p)[len(p) - k :][::-1],
    lambda p, k: np.argsort(-p)[: min(k, np.count_nonzero(p))],
    lambda p, k: np.argsort(-p)[:k].astype(np.uint8),
    lambda p, k: np.argsort(np.argsort(-p))[:k],
)
top_k.sound(
    lambda p, k: np.argsort(p, kind="stable")[::-1][:k],
    lambda p, k: heapq.nlargest(k, range(len(p)), key=p.__getitem__),
)
