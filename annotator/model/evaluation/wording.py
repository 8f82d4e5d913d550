"""The statistics' names, and how to read them."""

NAMES = {
    "accuracy": "Accuracy",
    "no_information_rate": "No-information rate",
    "macro_f1": "Macro-F1",
    "calibration_error": "Calibration error",
    "precision": "Precision",
    "recall": "Recall",
    "specificity": "Specificity",
    "f1": "F1",
    "auc": "AUC",
}

READINGS = {
    "accuracy": "The share of items whose prediction is their label.",
    "no_information_rate": "The accuracy of always giving the commonest label.",
    "macro_f1": "The mean F1 of the categories, so that rare ones count as much as common ones.",
    "calibration_error": "The mean gap between a probability and how often it came true. Small samples inflate it.",
    "precision": "Of the items predicted to be in a category, the share that are.",
    "recall": "Of the items in a category, the share that the classifier finds. Also called sensitivity.",
    "specificity": "Of the items outside a category, the share that the classifier leaves out.",
    "f1": "The harmonic mean of precision and recall.",
    "auc": "The chance that an item in a category gets a higher probability than one outside; 0.5 is guessing.",
}

MEASURES = {
    "gain": "Each term's share of the loss that the trees' splits removed. It has no direction.",
    "Gini importance": "Each term's share of the impurity that the forest's splits removed. It has no direction.",
    "coefficient": "How far one more use of the term moves the score towards the category.",
    "log likelihood ratio": "How much likelier the term is inside the category than outside, as a logarithm.",
    "posterior mean": "The change in log odds for one more use of the term, with its 95% credible interval.",
    "log odds of the word alone": (
        "The default classifier reads whole texts and has no weight for a term. These are its log odds when "
        "shown one word alone, against those for a typical word."
    ),
}

STRATEGIES = {
    "default": "Most informative (default)",
    "margin": "Smallest margin",
    "least-confident": "Least confident",
    "entropy": "Highest entropy",
    "random": "At random",
}

STANDING_IN = "These scores are the default classifier's, which stands in until fine-tuning has finished."
CLOSE_CALLS = (
    "A prediction is usually the likeliest category. A close call goes to the rarer one, which would otherwise "
    "be missed too often, so a prediction can have a probability under one half."
)
