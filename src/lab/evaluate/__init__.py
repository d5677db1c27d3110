"""Running methods on tasks, and judging the results. It makes tables, and never plots.

A *method* is a function or a scikit-learn estimator. A *task* holds data with its right answers,
the *gold*, and knows how to run a method on it. An *item* is one thing that gets an answer, such
as a page. A *unit* is a group of items that is independent of the others, such as a site, and is
what intervals and tests resample. The *predictions* are a table with a row for each item.

A comparison passes through the modules in this order:

1. `tasks` has the tasks, which split their data with `splits` and `duplicates`. `protocols` says
   what counts as a task and as a method.
2. `trials` runs each method on the task. For an ablation, `ablation` first lists the variants.
3. `contract`, `guard`, `answers`, `labels` and `predictions` stand between the task and the
   method. They copy its inputs, and read and check its answers.
4. `comparison` turns the predictions into a table. The scores come from `metrics` or, for a
   user's own function, from `scorers` and `probing`. Intervals and tests come from `statistics`.
5. `claims` judges a paper's claims by such tables, and `survival` counts the readings of the
   paper under which each verdict stays the same.

`validation` uses these to tell a user how far a classifier that they trained can be trusted.
"""
