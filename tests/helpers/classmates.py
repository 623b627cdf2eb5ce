"""A class of model-written, independent submissions, and disguised copies of them.

Each student picks one alternative for each step of an answer, and the earlier ones more often. So, as in a real
class, most answers are near the textbook's and many agree by chance. Some alternatives are mistakes.
"""

import ast
import random

STEPS = """
def sigmoid(z):
    return 1 / (1 + np.exp(-z))
  | z = np.clip(z, -500, 500); return 1.0 / (1.0 + np.exp(-z))
  | return np.exp(z) / (1 + np.exp(z))
  | e = np.exp(-np.abs(z)); return np.where(z >= 0, 1 / (1 + e), e / (1 + e))
  | return 0.5 * (1 + np.tanh(z / 2))
  | z = np.asarray(z, dtype=float); out = np.empty_like(z); pos = z >= 0; out[pos] = 1 / (1 + np.exp(-z[pos]));
      ez = np.exp(z[~pos]); out[~pos] = ez / (1 + ez); return out
  | return 1 / (1 + np.exp(z))

def probability_to_odds(p):
    return p / (1 - p) | q = 1 - p; return p / q | odds = p / (1.0 - p); return odds | return np.divide(p, 1 - p)
  | return (1 - p) / p

def odds_to_probability(odds):
    return odds / (1 + odds) | return odds / (odds + 1) | p = odds / (1 + odds); return p | return 1 / (1 + odds)
  | return 1 - 1 / (1 + odds)

def probability_after_change(p, w, delta):
    odds = p / (1 - p) * np.exp(w * delta); return odds / (1 + odds)
  | return p * np.exp(w * delta)
  | before = probability_to_odds(p); after = before * np.exp(delta * w); return odds_to_probability(after)
  | z = np.log(p / (1 - p)); z += w * delta; return sigmoid(z)
  | ratio = np.exp(w * delta); return min(1.0, p * ratio)
  | return sigmoid(p + w * delta)
  | odds = p / (1 - p) + w * delta; return odds / (1 + odds)

def bce_from_logits(z, y):
    loss = np.logaddexp(0, z) - y * z
  | p = sigmoid(z); loss = -(y * np.log(p) + (1 - y) * np.log(1 - p))
  | loss = np.maximum(z, 0) - z * y + np.log1p(np.exp(-np.abs(z)))
  | p = np.clip(sigmoid(z), 1e-15, 1 - 1e-15); loss = -y * np.log(p) - (1 - y) * np.log(1 - p)
  | soft = np.log(1 + np.exp(-abs(z))) + np.maximum(0, z); loss = soft - y * z
  | loss = np.where(y == 1, np.logaddexp(0, -z), np.logaddexp(0, z))
  > return np.mean(loss) | return loss.mean() | return float(np.mean(loss)) | return np.sum(loss) / len(y)
  | return loss.sum()

def gradient(X, y, w, b, lam):
    n = len(y) | n = X.shape[0] | n, d = X.shape | n = len(X) | n = y.size
  > p = sigmoid(X @ w + b) | z = X @ w + b; p = sigmoid(z) | z = np.dot(X, w) + b; p = sigmoid(z)
  | p = sigmoid(X.dot(w) + b) | p = 1 / (1 + np.exp(-(X @ w + b))) | p = sigmoid(b + np.matmul(X, w))
  > error = p - y | error = (p - y).astype(float) | error = np.subtract(p, y) | error = -(y - p) | error = y - p
  > gw = X.T @ error / n + lam * w | gw = np.dot(X.T, error) / n + lam * w | gw = (1 / n) * X.T.dot(error) + lam * w
  | gw = X.T @ error / n + lam / n * w | gw = error @ X / n; gw += lam * w
  | gw = np.mean(X * error[:, None], axis=0) + w * lam | gw = X.T @ error / n + lam
  > gb = np.mean(error) | gb = error.mean() | gb = np.sum(error) / n | gb = error.mean() + lam * b
  | gb = float(error.sum() / n)
  > return gw, gb

def irls_step(X, y, w, b, lam):
    n, d = X.shape | n = len(y); d = len(w) | n = X.shape[0]; d = X.shape[1] | d = w.size; n = y.size
  > A = np.hstack([np.ones((n, 1)), X]) | A = np.column_stack([np.ones(n), X]) | A = np.c_[np.ones(n), X]
  | A = np.concatenate((np.ones((n, 1)), X), axis=1) | A = np.insert(X, 0, 1.0, axis=1)
  | A = np.ones((n, d + 1)); A[:, 1:] = X
  > theta = np.concatenate([[b], w]) | theta = np.r_[b, w] | theta = np.append(b, w) | theta = np.hstack((b, w))
  | theta = np.array([b, *w])
  > p = sigmoid(A @ theta) | p = sigmoid(X @ w + b) | z = A.dot(theta); p = sigmoid(z)
  | p = 1 / (1 + np.exp(-np.dot(A, theta)))
  > R = lam * np.eye(d + 1); R[0, 0] = 0 | R = np.diag([0] + [lam] * d) | R = lam * np.eye(d + 1)
  | R = np.zeros((d + 1, d + 1)); R[1:, 1:] = np.identity(d) * lam | R = np.diag(np.r_[0, np.full(d, lam)])
  > g = A.T @ (p - y) / n + R @ theta | g = np.dot(A.T, p - y) / n + np.dot(R, theta)
  | r = p - y; g = r @ A / n + R.dot(theta) | g = (A.T @ (p - y)) * (1 / n); g[1:] += lam * w
  > W = np.diag(p * (1 - p)); H = A.T @ W @ A / n + R | s = p * (1 - p); H = (A.T * s) @ A / n + R
  | H = A.T @ (A * (p * (1 - p))[:, None]) / n + R | s = p - p**2; H = np.einsum("i,ij,ik", s, A, A) / n; H += R
  | H = A.T @ np.diag(p * (1 - p)) @ A + R
  > theta = theta - np.linalg.solve(H, g) | step = np.linalg.solve(H, g); theta = theta - step
  | theta = theta - np.linalg.inv(H) @ g | theta -= np.linalg.lstsq(H, g, rcond=None)[0]
  > return theta[1:], theta[0] | return theta[1:], float(theta[0]) | b = theta[0]; w = theta[1:]; return w, b

def cost_optimal_threshold(y, p, thresholds, cost_fp, cost_fn):
    costs = [] | costs = list()
  > for t in thresholds: | for i in range(len(thresholds)):;    t = thresholds[i] | for i, t in enumerate(thresholds):
  >    hit = p >= t |    hit = (p >= t).astype(int) |    hit = np.where(p >= t, 1, 0) |    hit = p > t
  >    fp = np.sum((hit == 1) & (y == 0));    fn = np.sum((hit == 0) & (y == 1))
  |    fp = ((y == 0) & (hit == 1)).sum();    fn = ((y == 1) & (hit == 0)).sum()
  |    fp = np.sum(hit * (1 - y));    fn = np.sum((1 - hit) * y)
  |    fp = np.count_nonzero(hit > y);    fn = np.count_nonzero(hit < y)
  |    fp = hit[y == 0].sum();    fn = y.sum() - hit[y == 1].sum()
  |    fp = np.sum(hit < y);    fn = np.sum(hit > y)
  >    costs.append((cost_fp * fp + cost_fn * fn) / len(y)) |    costs.append(fp * cost_fp + fn * cost_fn)
  |    total = cost_fp * fp + cost_fn * fn;    costs.append(total / y.size) |    costs += [fp * cost_fp + fn * cost_fn]
  > return thresholds[np.argmin(costs)] | best = int(np.argmin(costs)); return thresholds[best]
  | return thresholds[costs.index(min(costs))] | return min(zip(costs, thresholds))[1]

def softmax(Z):
    E = np.exp(Z - Z.max(axis=1, keepdims=True)) | S = Z - np.max(Z, axis=1, keepdims=True); E = np.exp(S)
  | E = np.exp(Z) | top = Z.max(1)[:, None]; E = np.exp(Z - top) | E = np.exp(Z - np.max(Z))
  > return E / E.sum(axis=1, keepdims=True) | return E / np.sum(E, axis=1, keepdims=True)
  | total = E.sum(1); return E / total[:, None] | return (E.T / E.sum(axis=1)).T
"""
BLOCKS = [block.split("\n", 1) for block in STEPS.strip().split("\n\n")]
EXERCISES = [header[4 : header.index("(")] for header, _ in BLOCKS]


def independent(rng: random.Random) -> str:
    """A step starts with `>`, `|` parts its alternatives, and `;` their lines. Weak students stray further."""
    functions, boldness = ["import numpy as np"], rng.uniform(0.4, 1.8)
    for header, steps in BLOCKS:
        lines = []
        for step in steps[3:].replace(";\n     ", ";").split("\n  >"):
            options = step.replace("\n  |", " |").split(" |")
            weights = [(rank + 1) ** -boldness for rank in range(len(options))]
            lines += [f"   {line}" for line in rng.choices(options, weights)[0].split(";")]
        functions.append("\n".join([header, *lines]))
    return "\n\n\n".join(functions) + "\n"


def independent_class(size: int, seed: int = 0) -> dict[str, str]:
    rng = random.Random(seed)
    return {f"s{number:04}": independent(rng) for number in range(size)}


def disguised(source: str, rng: random.Random) -> str:
    """Rename every variable, shuffle functions and statements that do not depend on each other, and add comments."""
    tree = ast.parse(source)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    for function in functions:
        own = sorted(_names(function, ast.Store) | {argument.arg for argument in function.args.args})
        fresh = {name: f"{rng.choice(['my', 'the', 'val'])}_{number}" for number, name in enumerate(own)}
        for node in ast.walk(function):
            if isinstance(node, ast.Name):
                node.id = fresh.get(node.id, node.id)
            elif isinstance(node, ast.arg):
                node.arg = fresh.get(node.arg, node.arg)
        body = function.body
        for _ in range(3):
            for i in range(len(body) - 1):
                if _commute(body[i], body[i + 1]) and rng.random() < 0.7:
                    body[i], body[i + 1] = body[i + 1], body[i]
    tree.body = [node for node in tree.body if node not in functions] + rng.sample(functions, len(functions))
    lines = ast.unparse(tree).split("\n")
    return "".join(f"{line}  # step {n}\n" if rng.random() < 0.4 else f"{line}\n" for n, line in enumerate(lines))


def _names(node, context=ast.expr_context):
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, context)}


def _commute(first, second):
    if not isinstance(first, ast.Assign) or not isinstance(second, ast.Assign):
        return False
    return not (_names(first.targets[0]) & _names(second) or _names(second.targets[0]) & _names(first))
