"""What students may have that the grader's machine may lack. The lists are fixed, so no made-up name dodges a zero.

Each finding is a requirement, as pip spells it: `tqdm`, `numpy<2.4`, or `python>=3.12`.
"""

import ast
import linecache
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from types import TracebackType
from typing import Any, NamedTuple

import numpy as np

_SAME_NAME = """
    autograd cvxpy ipywidgets jax keras lightgbm mpmath numba numdifftools numexpr patsy plotly polars pydantic
    seaborn statsmodels sympy tabulate tensorflow toolz torch tqdm xgboost
"""
PACKAGES = {name: name for name in _SAME_NAME.split()} | {  # by the name under which they are imported
    "cv2": "opencv-python-headless",
    "imblearn": "imbalanced-learn",
    "more_itertools": "more-itertools",
    "typing_extensions": "typing-extensions",
}


class Feature(NamedTuple):
    """What NumPy 1.26, SciPy 1.11, scikit-learn 1.4, pandas 2.2 or Matplotlib 3.9 had, and a later one dropped."""

    requirement: str
    code: str  # a pattern for code that uses it; the group `words`, if any, is what to quote
    error: str  # and for what that code raises now


def _names(requirement: str, owner: str, module: str, names: str) -> Feature:
    any_name = f"({'|'.join(names.split())})"
    absent = f"module '{module}' has no attribute '{any_name}'|cannot import name '{any_name}' from '{module}'"
    return Feature(requirement, rf"\b({owner})\.{any_name}\b", rf"{absent}|`np\.{any_name}` was removed")


def _keyword(requirement: str, function: str, keyword: str, error: str = "") -> Feature:
    """scikit-learn names no function where it checks the arguments itself."""
    refused = rf"^(\S*{function}\S* )?got an unexpected keyword argument '{keyword}'"
    refused += f"|Invalid parameter '{keyword}' for estimator {function}"
    in_a_call = rf"{function}\w*\((?:[^()]|\([^()]*\))*?\b(?P<words>{keyword} *=)"
    return Feature(requirement, in_a_call, error or refused)


_NUMPY_1 = """
    float_ complex_ longfloat string_ unicode_ Inf Infinity infty NaN NAN PINF NINF PZERO NZERO product cumproduct
    alltrue sometrue round_ asfarray mat math msort cast RankWarning ComplexWarning VisibleDeprecationWarning AxisError
"""
ONE_ELEMENT_ARRAYS = "numpy<2.4"  # which `float()` took
PANDAS_2 = "pandas<3"  # in which `df.values` could be written to
# What only a warning shows: how it opens, the requirement, and words for it.
WARNINGS = {
    "Conversion of an array with ndim > 0": (ONE_ELEMENT_ARRAYS, "an array of one element as a number"),
    "ChainedAssignmentError|A value is (being|trying to be) set on a copy of a DataFrame": (PANDAS_2, "df[a][b] = c"),
    r"Series.__[gs]etitem__ treating keys as positions": (PANDAS_2, "a position in a Series with labels"),
}
FEATURES = (
    _names("numpy<2", "np|numpy", "numpy", _NUMPY_1),
    Feature(
        "numpy<2", r"(?<!np)(?<!numpy)\.(ptp|itemset)\(", r"'numpy.ndarray' object has no attribute '(ptp|itemset)'"
    ),
    Feature("numpy<2", r"np\.array\(.*(?P<words>copy *= *False)", "Unable to avoid copy while creating an array"),
    _names("numpy<2.4", "np|numpy", "numpy", "trapz in1d"),
    _keyword("numpy<2.4", "reshape", "newshape"),
    _keyword("numpy<2.4", "(percentile|quantile)", "interpolation"),
    Feature(
        "numpy<2.4", r"(?P<words>np\.sum\()(?:[^()\[\]]|\([^()]*\)|\[[^\[\]]*\])* for ", r"Calling np\.sum\(generator\)"
    ),
    _names("numpy<2.5", "np|numpy", "numpy", "row_stack"),
    _names("scipy<1.14", "integrate", "scipy.integrate", "trapz simps cumtrapz"),
    _names("scipy<1.15", "misc", "scipy.misc", "derivative"),
    _keyword("scikit-learn<1.5", "log_loss", "eps"),
    _keyword("scikit-learn<1.6", "cross_val", "fit_params"),
    _keyword("scikit-learn<1.6", "make_scorer", "needs_proba"),
    _keyword("scikit-learn<1.6", "mean_squared_error", "squared"),
    _keyword("scikit-learn<1.7", "brier_score_loss", "y_prob", "missing a required argument: 'y_proba'"),
    _keyword("scikit-learn<1.7", "precision_recall_curve", "probas_pred", "missing a required argument: 'y_score'"),
    _keyword("scikit-learn<1.7", "LogisticRegression", "multi_class"),
    Feature("scikit-learn<1.7", r"sklearn\.model_selection\.\*", "HalvingGridSearchCV is experimental"),
    _keyword("scikit-learn<1.10", "LogisticRegression", "(penalty|n_jobs)"),
    _keyword("scikit-learn<1.11", "log_loss", "y_pred"),
    Feature("scikit-learn<1.10", r"[\"'](\w+__)?penalty[\"'] *:", "Invalid parameter 'penalty'"),
    Feature(PANDAS_2, r"\.applymap\b", "'DataFrame' object has no attribute 'applymap'"),
    _keyword(PANDAS_2, "fillna", "method"),
    _names("matplotlib<3.11", "cm", "matplotlib.cm", "get_cmap"),
)
SYNTAX = {  # the shape of code that only this Python, or a later one, reads
    (3, 11): r"\bexcept *\*",
    (3, 12): r"""\b[rR]?[fF][rR]?(["'])(?!\1)(?:(?!\1)[^{\n]|\{(?:(?!\1)[^}\n\\])*\})*"""
    r"""\{(?:(?!\1)[^}\n\\])*(?:\1(?:(?!\1).)*\1|\\|\n)[^}]*\}"""  # its own quotes, a backslash or a line end in braces
    r"|^ *(?:type \w+(?:\[.*\])? *=|def \w+\[.*\]\(|class \w+\[.*\] *[(:])",
    (3, 14): r"^ *except [\w.]+(?:, *[\w.]+)+ *:",
}
REQUIREMENTS = {*PACKAGES.values(), *(f.requirement for f in FEATURES), *("python>={}.{}".format(*v) for v in SYNTAX)}
LONGEST_CODE = 20_000  # that is searched


def raised_for(error: BaseException) -> str:
    """Return the requirement for want of which an exception was raised, if any."""
    if isinstance(error, ModuleNotFoundError):
        return PACKAGES.get(error.name or "", "")
    if isinstance(error, PermissionError) and isinstance(error.__context__, ModuleNotFoundError):
        return raised_for(error.__context__)  # the code tried to install it
    message = str(error)[:2000]
    if message.endswith(("output array is read-only", "destination is read-only")) and "pandas" in sys.modules:
        return PANDAS_2
    if "only 0-dimensional arrays" in str(error.__cause__ or message):
        return ONE_ELEMENT_ARRAYS if error.__traceback__ and _had_one_element(error.__traceback__) else ""
    return next((feature.requirement for feature in FEATURES if re.search(feature.error, message)), "")


def used_by(code: str, imports: Sequence[str]) -> dict[str, str]:
    """Return the requirements that code with these imports appears to have, each with the words that show it."""
    found = {
        PACKAGES[root]: f"import {root}" for root in (name.partition(".")[0] for name in imports) if root in PACKAGES
    }
    code = "\n".join([*imports, code])
    patterns = [(feature.requirement, feature.code) for feature in FEATURES]
    for requirement, pattern in patterns + [("python>={}.{}".format(*v), shape) for v, shape in SYNTAX.items()]:
        if match := re.search(pattern, code[:LONGEST_CODE], re.MULTILINE):
            found.setdefault(requirement, match.groupdict().get("words") or match[0].strip())
    return found


def newer_syntax(code: str, recorded: tuple[int, int] | None) -> str:
    """Return the Python that would read code which this one cannot, unless its notebook records an older one."""
    newer = (version for version in SYNTAX if sys.version_info < version <= (recorded or version))
    fitting = [version for version in newer if re.search(SYNTAX[version], code[:LONGEST_CODE], re.MULTILINE)]
    return "python>={}.{}".format(*max(fitting)) if fitting else ""


def is_lacking(requirement: str) -> bool:
    """Say whether the library that has just warned has dropped the feature. pandas 3 warns, and assigns nothing."""
    return requirement == PANDAS_2 and int(sys.modules["pandas"].__version__.partition(".")[0]) >= 3


def tightest(requirements: Iterable[str]) -> list[str]:
    """Keep the lowest bound on each package, and the highest on Python."""

    def looseness(requirement: str) -> list[int]:
        numbers = [int(number) for number in re.findall(r"(?<=[<=.])\d+", requirement)]
        return [-number for number in numbers] if ">=" in requirement else numbers

    by_name = {re.split("[<>]", each)[0]: each for each in sorted(requirements, key=looseness, reverse=True)}
    return sorted(by_name.values())


@contextmanager
def noticing(found: dict[str, str]) -> Iterator[None]:
    """Add to `found` the requirements that the libraries' warnings show, and no reading of the code can."""

    def notice(message: Any, *_: Any, **__: Any) -> None:
        found.update(finding for opening, finding in WARNINGS.items() if re.match(opening, str(message)))

    with warnings.catch_warnings():
        warnings.filterwarnings("always", "|".join(WARNINGS))
        warnings.showwarning = notice
        yield


def _had_one_element(traceback: TracebackType) -> bool:
    """NumPy refuses a long array in the same words, and that is a mistake. So look at the failed step's operands."""
    while traceback.tb_next:
        traceback = traceback.tb_next
    frame = traceback.tb_frame
    if sys.version_info < (3, 11):  # whose NumPy takes such arrays
        return False
    with suppress(Exception):
        span = next(islice(frame.f_code.co_positions(), traceback.tb_lasti // 2, None))
        operands = _operands(ast.parse("".join(linecache.getlines(frame.f_code.co_filename))), span)
        scope = {**frame.f_globals, **frame.f_locals}
        values = [eval(compile(ast.Expression(operand), "", "eval"), scope) for operand in operands]
        return {value.size for value in values if isinstance(value, np.ndarray) and value.ndim} == {1}
    return False


def _operands(tree: ast.AST, span: tuple[int | None, ...]) -> list[ast.expr]:
    def fails(node: ast.expr) -> bool:
        return (node.end_lineno, node.end_col_offset) == (span[1], span[3])

    for node in ast.walk(tree):
        match node:
            case ast.Assign([target], value) | ast.AugAssign(target, _, value) if fails(target):
                return [value]
            case ast.Call(args=operands) if fails(node) and node.col_offset == span[2]:
                return operands
            case ast.BinOp(op=ast.Mod(), right=value) if fails(node):
                return value.elts if isinstance(value, ast.Tuple) else [value]
    return []
