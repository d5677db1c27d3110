"""Four classifiers behind one interface, each stored as plain arrays.

`model` applies one and needs only NumPy; `training` fits one with scikit-learn.
"""
