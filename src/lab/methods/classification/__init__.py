"""The text classifiers that `lab train` fits and `lab classify` applies.

There are four methods. "best" is ours, "paper" is Zhao, Zhao and Miao's naive Bayes, "keywords" is
Zhang, Li and Lu's keyword weights, and "svm" is the usual baseline. All are stored in one form.

A page becomes probabilities in these steps, which need only NumPy:

1. `text_groups` chooses which of the page's texts are scored, and which are scored together.
2. `terms` turns a text into terms: numbers that stand for its words, characters and style.
3. `model` sums the terms' weights into a margin for each class, which is higher the better the
   class fits, and takes a softmax of the margins.

`training` fits a model, with the help of these modules:

- `linear` fits the method's linear classifiers. Ours has two, and the other methods have one.
- `cross_validation` collects their margins on pages that they were not fitted on.
- `blending` finds the weighted sum of those margins whose softmax gives true probabilities.
- `balancing` weighs the pages so that small classes count as much as large ones.

`encoder` offers a pretrained encoder's vectors alone, for use in a scikit-learn pipeline.
"""
