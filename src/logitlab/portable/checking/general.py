"""The pitfalls that any exercise can have."""

from .scheme import Pitfall

MUTATES_INPUT = Pitfall(
    "mutates-input",
    "Your function changes an argument, so the caller's data is different after the call. "
    "`a -= b`, `a[i] = b` and `a.sort()` all write into the caller's array, and `np.asarray(a)` is no copy.",
    "Which line writes into an argument? Build a new array there (`a = a - b`), or work on `a.copy()`.",
)
WRONG_SHAPE = Pitfall(
    "wrong-shape",
    "The result does not have the form that the task asks for. NumPy broadcasts a stray or missing axis "
    "without complaint, so the code that uses your result would go wrong silently.",
    "Set the form of your result against the docstring, also for an input with a single row or column.",
)
RETURNS_NOTHING = Pitfall(
    "returns-nothing",
    "Your function returns None. A value that is only printed or assigned never reaches the caller.",
    "Does every path through the function end in a `return` with the result?",
)
SCALAR_ONLY = Pitfall(
    "scalar-only",
    "This line handles one number at a time, but it was given an array. `math.exp`, `float`, `max` and "
    "`if` each need a single value.",
    "NumPy has versions that act on every element: `np.exp`, `np.maximum`, and `np.where` in place of `if`.",
)
LIBRARY_SHORTCUT = Pitfall(
    "library-shortcut",
    "A library does the very work that this exercise is about, so the answer earns no points.",
    "Write the formula with NumPy, and keep the library for checking your result outside the function.",
)
IMPRECISE = Pitfall(
    "imprecise",
    "The idea looks right, but the values are slightly off. The usual causes are rounding, float32, "
    "and a small epsilon or clip that the formula does not have.",
    "Compute in float64, return the result unrounded, and take out any constant that was added for safety.",
)

GENERAL = {
    pitfall.id: pitfall
    for pitfall in (MUTATES_INPUT, WRONG_SHAPE, RETURNS_NOTHING, SCALAR_ONLY, LIBRARY_SHORTCUT, IMPRECISE)
}
