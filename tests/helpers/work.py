"""Answers to the first exercises, right and wrong, to put submissions together from."""

import textwrap

RIGHT = {
    "sigmoid": "def sigmoid(z):\n    return (1 + np.tanh(z / 2)) / 2\n",
    "probability_to_odds": "def probability_to_odds(p):\n    return p / (1 - p)\n",
    "odds_to_probability": "def odds_to_probability(odds):\n    return odds / (1 + odds)\n",
}
THREE = ",".join(RIGHT)
SIGMOID_BODY = "return (1 + np.tanh(z / 2)) / 2"


def script(**replaced):
    return "\n\n".join(["import numpy as np\n", *(RIGHT | replaced).values()])


def with_sigmoid(body):
    return script(sigmoid=f"def sigmoid(z):\n{textwrap.indent(body, '    ')}\n")


FULL = script()  # 4 of 4
HALF = with_sigmoid("return 1 / (1 + np.exp(z))")  # 2 of 4
SLOW = with_sigmoid(f"import time; time.sleep(0.003)\n{SIGMOID_BODY}")

SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
MIRRORED = SIGMOID.replace("-z", "z")
WRONG = "def sigmoid(z):\n    return z\n"
UNSTABLE = "def sigmoid(z):\n    return np.exp(z) / (1 + np.exp(z))\n"
BY_HALVES = "def sigmoid(z):\n    return HALF * (1 + np.tanh(HALF * z))\n"
INVERTED = "def probability_to_odds(p):\n    return (1 - p) / p"
PREDICT = "def predict_proba(X, w, b):\n    return sigmoid(X @ w + b)\n"
GRADIENT = """
def gradient(X, y, w, b, lam):
    error = sigmoid(X @ w + b) - y
    return X.T @ error / len(y) + lam * w, error.mean()
"""
DATED_SIGMOID = """
from tqdm import tqdm
def sigmoid(z):
    for _ in tqdm(range(1)):
        half = float(np.array([[np.trapz([0, 1])]]))
    return half * (1 + np.tanh(np.asarray(z, np.float_) / 2))
"""
