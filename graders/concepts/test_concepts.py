"""The concept questions. tests/course/figures/test_concepts.py tries their statements by experiment."""

from logitlab.authoring import Question
from solutions import concepts

labels = Question(
    concepts.least_squares_on_labels,
    hints=[
        "Sketch both fits over a few rows, and extend them far to the left and to the right.",
        "What does each loss charge for a row with label 1 whose score is 50?",
    ],
)
labels.false(
    "b",
    "clipped-linear",
    "A clipped line has corners, and says that some cases are impossible. A sigmoid is smooth and never reaches 0 "
    "or 1. The two models also minimise different losses.",
    "What log-loss does the clipped line get on a positive case to which it gives 0?",
)
labels.false(
    "c",
    "logit-as-probability",
    "The line was fitted to the labels, so its values are already on the scale of probabilities. The sigmoid "
    "expects log-odds, and must be inside the loss during the fit.",
    "Where the line says 0.5, what does the sigmoid of the line say?",
)
labels.false(
    "e",
    "linear-in-probability",
    "The logistic slope is a change in log-odds. The change in probability depends on where you start.",
    "With a slope of 2, work out the effect of one unit from p = 0.5 and from p = 0.95.",
)

coefficient = Question(
    concepts.reading_a_coefficient,
    hints=[
        "On which scale does a coefficient add, and on which does it multiply?",
        "Comparing two patients in the records is not the same as changing something for one of them.",
    ],
)
coefficient.false(
    "a",
    "coefficient-as-cause",
    "A coefficient compares the patients in the records. It does not say what an intervention would do: something "
    "left out of the model may drive both the visits and the readmissions.",
    "Sicker patients visit more often. Does cancelling a visit make them less sick?",
)
coefficient.false(
    "b",
    "odds-ratio-as-probability",
    "e^w is a factor on the odds. The probability grows by less, and by nearly that only for a rare event.",
    "What would twice the probability be for a patient at 0.6?",
)
coefficient.false(
    "d",
    "coefficient-as-importance",
    "A coefficient is an effect for one unit, so its size depends on the unit. How far a feature moves the logits "
    "also depends on how much that feature varies.",
    "Suppose that ages span 60 years and visits run from 0 to 1. How far does each move the logit?",
)

duplicates = Question(
    concepts.near_duplicate_features,
    hints=[
        "If the copy were exact, which pairs of weights would give the same logits?",
        "Among those pairs, which has the smallest penalty? What chooses among them without one?",
    ],
)
duplicates.false(
    "a",
    "weights-fitted-separately",
    "The weights are fitted together, and each is an effect with the other features held fixed. A copy brings no "
    "new evidence, so it cannot double the logits.",
    "Write out the logit with both weights at 2, and compare it with the first model's.",
)
duplicates.false(
    "c",
    "l2-selects-features",
    "Setting weights to exactly 0 is what an L1 penalty can do. An L2 penalty charges most for large weights.",
    "List some pairs of weights that add up to 2, and work out the sum of squares for each.",
)

auc = Question(
    concepts.auc_and_calibration,
    hints=[
        "The AUC is the share of positive-negative pairs in which the positive case has the higher prediction.",
        "Which changes to the predictions keep every such pair in order? Test each statement after one of them.",
    ],
)
auc.false(
    "a",
    "ranking-as-calibration",
    "The AUC measures the order of the predictions. Whether 0.8 means 80% is calibration, which needs a check of "
    "its own, such as a reliability table.",
    "Squeeze all the predictions into [0.79, 0.81] and keep their order. What share of those cases is positive?",
)
auc.false(
    "c",
    "auc-as-accuracy",
    "The AUC counts pairs of cases that are in the right order, not cases that are classified correctly. It uses "
    "no threshold.",
    "Can a model order the cases well while all its predictions are above 0.5? What is its accuracy then?",
)
auc.false(
    "d",
    "auc-as-log-loss",
    "The log-loss judges the probabilities themselves. A good order with overconfident values can lose to a model "
    "that gives every case the prevalence.",
    "What does one negative case with p = 0.999999 add to the log-loss, and how many pairs can it spoil?",
)

weights = Question(
    concepts.weights_or_threshold,
    hints=[
        "One remedy changes the fit, and the other only what you do with its output.",
        "For each measure, ask whether it is computed from the probabilities or from the flags.",
    ],
)
weights.false(
    "b",
    "auc-depends-on-threshold",
    "The ROC curve already runs through every threshold. Choosing one picks a point on it, and leaves the area alone.",
    "Which arguments does your `roc_auc` take?",
)
weights.false(
    "d",
    "prevalence-ignored",
    "Balanced weights fit the model to a world in which half the cases are positive. Where only 5% are, its "
    "probabilities are far too high.",
    "Fit a model with only an intercept, with and without the weights. What does each predict?",
)

accuracy = Question(
    concepts.accuracy_on_rare_events,
    hints=[
        "Take 1000 payments. How many are frauds, and how many errors does the model make?",
        "Share those errors between missed frauds and false alarms in different ways.",
    ],
)
accuracy.false(
    "a",
    "accuracy-as-recall",
    "Accuracy counts all the payments, and nearly all of them are honest. Recall counts only the frauds.",
    "Work out the accuracy and the recall of a model that flags nothing.",
)
accuracy.false(
    "b",
    "accuracy-as-precision",
    "Precision counts only the flagged payments. When frauds are rare, a few false alarms can outnumber them.",
    "Of 1000 payments, 30 are frauds. What is the precision of a model that flags them all, and 30 others?",
)
accuracy.false(
    "e",
    "costs-ignored",
    "Accuracy counts every error alike. If a missed fraud costs more than a false alarm, more errors can cost less.",
    "Compare 30 missed frauds at 100 each with 50 false alarms at 1 each.",
)

separable = Question(
    concepts.separable_data,
    hints=[
        "Take a (w, b) that separates the rows, and double it. What happens to each row's loss?",
        "Keep doubling. What happens to the loss, and what would happen to a penalty?",
    ],
)
separable.false(
    "b",
    "separation-as-step-size",
    "No step size helps, since there is no minimum to converge to. The weights grow without limit, only more and "
    "more slowly, which can look like convergence.",
    "Print the norm of the weights after 100, 1,000 and 10,000 steps.",
)
separable.false(
    "c",
    "zero-loss-attained",
    "Classifying every row correctly is not a loss of 0. At any finite logit the sigmoid is strictly between 0 and "
    "1, so every row still costs something.",
    "For which z is ln(1 + e^-z) equal to 0?",
)
separable.false(
    "e",
    "sample-as-population",
    "A sample can be separable by chance, above all with few rows or many features.",
    "Give 5 rows 10 random features and random labels. Can you separate them?",
)

rows = Question(
    concepts.same_c_more_rows,
    hints=[
        "scikit-learn minimises C times the summed log-loss, plus half the squared norm of the weights.",
        "Repeating the rows multiplies one of those two terms. Your `lambda_from_c` says the same in another way.",
    ],
)
rows.false(
    "a",
    "lambda-ignores-n",
    "C multiplies the summed loss, not the mean. The sum grows with the number of rows, and the penalty does not.",
    "Work out `lambda_from_c(1, n)` for n = 100 and for n = 1000.",
)
rows.false(
    "c",
    "c-as-strength",
    "C is the inverse of the penalty's strength: raising it gives the data more say, as repeating the rows does.",
    "Which C keeps `lambda_from_c(C, n)` the same when n grows tenfold?",
)

mean = Question(
    concepts.mean_prediction,
    hints=[
        "At the optimum, the gradient with respect to the intercept is 0. Write that equation out.",
        "Does the penalty appear in that equation? Which rows does it speak of?",
    ],
)
mean.false(
    "c",
    "class-not-probability",
    "The share of flagged rows is not the mean probability. Thresholding throws away how large each p is.",
    "How many rows are flagged if the features are useless, and every p is near 0.2?",
)
mean.false(
    "d",
    "prevalence-ignored",
    "The intercept was fitted to the training rows. The model never sees the new labels, and does not adjust "
    "itself to their prevalence.",
    "What does a model with useless features predict in the new population?",
)
mean.false(
    "e",
    "intercept-as-prevalence",
    "σ(b) is the prediction for a row whose features are all 0, which need not be a typical row.",
    "Add 100 to a feature and refit. What happens to b, and what to the prevalence?",
)

newton = Question(
    concepts.newton_or_descent,
    hints=[
        "Count the work in one step of each method: which arrays are formed, and how large are they?",
        "Print the error after each of your `irls_step` calls, starting from zeros.",
    ],
)
newton.false(
    "a",
    "local-minima",
    "The penalised log-loss is convex, so every local minimum is a global one. The methods differ in their speed.",
    "Run both to convergence on a few rows, and compare the weights.",
)
newton.false(
    "b",
    "convex-as-quadratic",
    "One Newton step minimises a quadratic. The log-loss is convex but not quadratic: its Hessian changes with the "
    "weights, so the step must be repeated.",
    "Take one `irls_step` from zeros. Is the gradient 0 there?",
)
newton.false(
    "d",
    "steps-as-cost",
    "A Newton step must form and solve a system with d + 1 unknowns. With many features, one such step can cost "
    "more than a whole run of descent.",
    "With d = 100,000, how many entries does the Hessian have? How many does the gradient have?",
)

temperature = Question(
    concepts.what_temperature_changes,
    hints=[
        "Work out the softmax of (0, 2) and of (0, 1).",
        "Which measures depend only on the order within a row, and which on the probabilities?",
    ],
)
temperature.false(
    "b",
    "ranking-as-calibration",
    "The order of the classes is unchanged, but the cross-entropy depends on their probabilities. That is why a "
    "temperature can be fitted by it.",
    "Work out the loss of the logits (0, 2) and of (0, 1), for the label 1.",
)
temperature.false(
    "d",
    "logit-as-probability",
    "The logits are halved, not the probabilities. The softmax comes afterwards, and each row still sums to 1.",
    "What would a row sum to if each of its probabilities were halved?",
)
temperature.false(
    "e",
    "softer-is-better",
    "Softening helps an overconfident model. It harms one that is calibrated already, or too timid, which is why "
    "T is fitted on held-out data.",
    "A model says 0.9 and is right 9 times in 10. What does it say after the division?",
)

boundary = Question(
    concepts.shape_of_the_boundary,
    hints=[
        "p equals the threshold exactly where the logit equals a certain constant. Which one?",
        "Write that equation in x1 and x2 for each set of features. Which curves can it describe?",
    ],
)
boundary.false(
    "a",
    "sigmoid-as-boundary",
    "The S shape is how p rises as you cross the boundary. It is not the shape of the boundary itself.",
    "Solve σ(w1·x1 + w2·x2 + b) = 0.5 for x2.",
)
boundary.false(
    "b",
    "threshold-bends-boundary",
    "Another threshold changes only the constant that the logit must equal, so the boundary shifts without bending.",
    "Solve σ(w1·x1 + w2·x2 + b) = 0.9 for x2.",
)
boundary.false(
    "c",
    "penalty-bends-boundary",
    "The penalty changes which weights are chosen, but not the form of the logit. Larger weights make the change "
    "from 0 to 1 steeper.",
    "Are there any w1, w2 and b for which w1·x1 + w2·x2 + b = 0 is curved?",
)
boundary.false(
    "d",
    "nonlinear-in-weights",
    "A squared feature is just another column of X. The logit is still a sum of weights times columns, so the loss "
    "is still convex and the same code fits it.",
    "Hold x fixed, and double w and b. What happens to the logit?",
)
