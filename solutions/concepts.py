r"""# What the numbers mean

Code can be right while the conclusion drawn from it is wrong. These questions are about the conclusions.

**How to answer.** Each question is a function. Its docstring describes a situation and makes some statements
about it, of which at least one is true and at least one is false. Replace the function's `raise` line with the
letters of all the true statements. If those were the second and the last of five, you would write:

    return {"b", "e"}

**How it is marked.** You earn the share of the true statements that you chose, less the share of the false ones
that you chose, and never less than 0. With two true and three false statements, one true choice earns 1/2, and
both with one false choice earn 1 - 1/3. Choosing everything earns nothing.

**Conventions.** Unless a question says otherwise, the model is $p = \sigma(x \cdot w + b)$, fitted to
convergence. It minimises the mean log-loss plus $(\lambda / 2) \lVert w \rVert^2$, and the intercept is not
penalised. There are $n$ rows and $d$ features, and a case is flagged when $p$ is at least the threshold.

A statement is true only if it follows from what the question tells you. When in doubt, experiment: a dozen rows
and the functions from the earlier units will settle most of them.
"""


def least_squares_on_labels() -> set[str]:
    """You fit a line to 0/1 labels by least squares, and a logistic regression to the same rows.

    There is one feature, the classes overlap, and both slopes are positive. Which statements are true?

    - (a) Extended far enough, the line predicts values outside [0, 1].
    - (b) Clipping the line to [0, 1] gives the logistic model's probabilities.
    - (c) Passing the line through the sigmoid gives the logistic model's probabilities.
    - (d) One more row, with label 1 and a huge feature value, barely moves the logistic fit.
    - (e) Both slopes estimate the change in probability for one more unit of the feature.
    """
    return {"a", "d"}


def reading_a_coefficient() -> set[str]:
    """A model of hospital readmission is fitted to past records, with age and the number of visits as features.

    The coefficient of visits is ln 2, and that of age, in years, is 0.03. Which statements are true?

    - (a) Cancelling one of a patient's visits would halve that patient's odds of readmission.
    - (b) Of two patients of one age, the one with one more visit has twice the predicted probability.
    - (c) Of two patients of one age, the one with one more visit has twice the predicted odds.
    - (d) Visits account for more of the spread in the patients' logits than age does.
    - (e) Adding the severity of illness as a feature could make the coefficient of visits negative.
    """
    return {"c", "e"}


def near_duplicate_features() -> set[str]:
    """A model on one standardised feature gives it the weight 2. You add a near copy of that feature, and refit.

    Both fits have a mild L2 penalty. The copy differs only by random noise in its sixth decimal place. Which
    statements are true?

    - (a) Each of the two features gets a weight of about 2.
    - (b) Each of the two features gets a weight of about 1.
    - (c) One of the two features gets a weight of exactly 0.
    - (d) The predicted probabilities stay about the same as before.
    - (e) With no penalty, the weights would be very unstable.
    """
    return {"b", "d", "e"}


def auc_and_calibration() -> set[str]:
    """A model has a ROC-AUC of 0.95 on a test set, with no tied predictions. Which statements are true?

    - (a) Of the test cases given a probability near 0.8, about 80% are positive.
    - (b) Dividing every predicted probability by 10 leaves the AUC at 0.95.
    - (c) At the threshold 0.5, the model classifies 95% of the test cases correctly.
    - (d) Its test log-loss is lower than that of a model whose AUC there is 0.5.
    """
    return {"b"}


def weights_or_threshold() -> set[str]:
    """A model is well calibrated for an event with a prevalence of 5%, but flags too few cases at 0.5.

    You can refit it with balanced class weights, or keep it and lower the threshold. Which statements are true?

    - (a) Refitting with the weights raises the mean of p on the training rows.
    - (b) Lowering the threshold can raise the model's ROC-AUC.
    - (c) Lowering the threshold leaves the model's log-loss as it was.
    - (d) Refitting with the weights leaves the probabilities well calibrated.
    - (e) Lowering the threshold leaves recall at least as high as it was.
    """
    return {"a", "c", "e"}


def accuracy_on_rare_events() -> set[str]:
    """In a test set, 3% of the payments are fraud. A model classifies 97% of the payments correctly.

    Which statements are true?

    - (a) The model catches about 97% of the frauds.
    - (b) About 97% of the payments that it flags are frauds.
    - (c) Flagging nothing gives the same accuracy.
    - (d) The model could be catching every one of the frauds.
    - (e) A model with 95% accuracy would make costlier errors in total.
    """
    return {"c", "d"}


def separable_data() -> set[str]:
    """A hyperplane puts every positive training row strictly on one side, and every negative one on the other.

    Both classes occur, and arithmetic is exact. Which statements are true?

    - (a) With no penalty, the loss can be made as close to 0 as you like.
    - (b) With no penalty, gradient descent with a small step converges to finite weights.
    - (c) With no penalty, finite weights can bring the loss down to exactly 0.
    - (d) With any positive L2 penalty, exactly one finite (w, b) minimises the objective.
    - (e) The two classes are also separable in the population that the rows came from.
    """
    return {"a", "d"}


def same_c_more_rows() -> set[str]:
    """You fit scikit-learn's `LogisticRegression(C=1)`, then fit it again with every row repeated ten times.

    The weights of the first fit are not all 0. Which statements are true?

    - (a) The second fit has the same weights as the first.
    - (b) The second fit's weight vector has a larger norm than the first's.
    - (c) With C = 10, the second fit would have the weights of the first.
    - (d) With C = 0.1, the second fit would have the weights of the first.
    """
    return {"b", "d"}


def mean_prediction() -> set[str]:
    """A model is fitted without class weights, on rows of which 20% are positive. Which statements are true?

    - (a) With no penalty, the mean of p over the training rows is 0.2.
    - (b) With a strong L2 penalty, the mean of p over the training rows is 0.2.
    - (c) At the threshold 0.5, the model flags 20% of the training rows.
    - (d) In a new population with 40% positives, the mean of p is 0.4.
    - (e) The sigmoid of the fitted intercept, σ(b), is 0.2.
    """
    return {"a", "b"}


def newton_or_descent() -> set[str]:
    """You minimise the same penalised loss by Newton's method, and by gradient descent with a stable fixed step.

    X is dense, and Newton's method forms and solves its system directly. Which statements are true?

    - (a) Descent can converge to a local minimum that is worse than the one Newton's method finds.
    - (b) On a convex loss such as this, one full Newton step lands on the minimum.
    - (c) A Newton step takes on the order of nd² + d³ operations, and a descent step nd.
    - (d) Of the two methods, the one that needs fewer steps needs fewer operations.
    - (e) Near the minimum, each Newton step roughly doubles the number of correct digits.
    """
    return {"c", "e"}


def what_temperature_changes() -> set[str]:
    """You divide all the logits of a softmax classifier by T = 2. In each row, the logits are all different.

    The predicted class is the one with the highest probability. Which statements are true?

    - (a) The accuracy on a test set stays the same.
    - (b) The cross-entropy on a test set stays the same.
    - (c) The highest probability in each row falls.
    - (d) Every probability in each row is halved.
    - (e) The probabilities become better calibrated.
    """
    return {"a", "c"}


def shape_of_the_boundary() -> set[str]:
    """Cases are points (x1, x2) in a plane. A model's boundary is where its p equals the threshold.

    Which statements are true?

    - (a) With the features x1 and x2, the boundary is S-shaped, like the sigmoid.
    - (b) With the features x1 and x2, a threshold other than 0.5 can make the boundary curve.
    - (c) With the features x1 and x2, a weak enough penalty can make the boundary curve.
    - (d) With x1² and x2² as further features, the logit is nonlinear in the weights.
    - (e) With x1² and x2² as further features, the boundary in the plane can be a circle.
    """
    return {"e"}
