"""A way to write strategies whose numbers are spread out, and to draw from any strategy."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:  # Hypothesis is slow to import, and a probe does without it
    from hypothesis.strategies import SearchStrategy


def drawn(build: Callable[..., Any]) -> Callable[..., "SearchStrategy[Any]"]:
    """Like `hypothesis.strategies.composite`, for a function `build(draw, rng, ...)`.

    Use `draw` for sizes, scales and special values, and the NumPy generator `rng` to fill arrays. Hypothesis's
    own floats crowd round zero, where most mistakes give the right value.
    """
    from hypothesis import strategies as st

    @st.composite
    def strategy(draw: st.DrawFn, /, *args: Any, **kwargs: Any) -> Any:
        return build(draw, np.random.default_rng(draw(st.integers(0, 2**32))), *args, **kwargs)

    return strategy


def draw_values(strategy: "SearchStrategy[Any]", count: int, seed: int) -> list[Any]:
    """Return up to `count` values, none of them from the plainest few with which Hypothesis opens."""
    import hypothesis
    from hypothesis.configuration import set_hypothesis_home_dir

    set_hypothesis_home_dir(os.devnull)  # it does without the caches that it cannot write, and so leaves no files
    found: list[Any] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count + 4 + count // 2,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(value: Any) -> None:
        found.append(value)

    collect()
    # Hypothesis follows a value with variations of it, so neighbours are alike: spread the choice.
    found = found[min(4, max(0, len(found) - count)) :]
    return [found[int(i)] for i in np.unique(np.linspace(0, len(found) - 1, count).round())]
