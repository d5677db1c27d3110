"""Four classifiers behind one interface, each stored as plain arrays.

`model` applies one and needs only NumPy. `training` fits one: the `experts` each give margins, and
`blending` finds by cross-validation the sum of those that gives true probabilities.
"""
