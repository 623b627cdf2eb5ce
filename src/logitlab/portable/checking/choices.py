"""Mark a concept question, whose answer is a choice of letters."""

import re
from typing import Any

import numpy as np

from ..feedback import Difference, Evidence, Feedback, Remark
from .explaining import diagnosis
from .general import RETURNS_NOTHING, WRONG_SHAPE
from .scheme import Scheme
from .show import show

LEFT_OUT = "At least one true statement is not among your choices. Test each on a small example."


def chosen_letters(scheme: Scheme, value: Any) -> set[str] | None:
    """Read `{"a", "c"}`, `["A", "C"]` or `"a, c"`. Return None for anything but the question's letters."""
    items = list(value.flat) if isinstance(value, np.ndarray) else [value] if isinstance(value, str) else value
    if not isinstance(items, (set, list, tuple)) or not all(isinstance(item, str) for item in items):
        return None
    letters = set(re.sub(r"\band\b|[\W_]", "", " ".join(items).lower()))
    return letters if letters and letters <= scheme.options.keys() else None


def explain_form(scheme: Scheme, value: Any) -> Feedback:
    expected = f'a set of letters out of {", ".join(scheme.options)}, like {{"a"}}'
    return Feedback(evidence=(Evidence(f"{scheme.name}()", differences=(Difference(show(value), expected),)),))


def mark_choices(scheme: Scheme, value: Any) -> tuple[float, list[str], Feedback]:
    """Return the credit, the pitfalls and the feedback.

    The credit is the share of the true statements chosen less the share of the false ones, so that ticking
    everything earns nothing and so does guessing, on average, before the floor at 0.
    """
    chosen = chosen_letters(scheme, value)
    if chosen is None:
        return 0.0, [(RETURNS_NOTHING if value is None else WRONG_SHAPE).id], explain_form(scheme, value)
    false = {letter: pitfall for letter, pitfall in scheme.options.items() if pitfall}
    true = scheme.options.keys() - false.keys()
    mistaken = {letter: pitfall for letter, pitfall in false.items() if letter in chosen}
    diagnoses = (
        diagnosis(scheme.pitfalls[pitfall], Evidence(f"You chose ({letter}), which is false."))
        for letter, pitfall in mistaken.items()
    )
    feedback = Feedback(diagnoses=tuple(diagnoses))
    if true - chosen:
        feedback = feedback.adding(Remark(LEFT_OUT)) if mistaken else Feedback(evidence=(Evidence(LEFT_OUT),))
    credit = len(chosen & true) / len(true) - len(mistaken) / len(false)
    return max(0.0, credit), list(dict.fromkeys(mistaken.values())), feedback
