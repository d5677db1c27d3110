"""Running notebooks and keeping their results. This package knows no paper.

Outside the kernel, `runner` plans a run, `job` and `kernel` execute it with papermill, and
`delivery` puts its folder in place. `sweep` does that for many settings.

Inside the kernel, the notebook calls `lab.start`, in `experiment`. `judging` gives the verdicts,
and `passes` makes sure that a notebook run by hand saves only what its cells would give in order.

`studies` and `results` are `lab.compare` and `lab.ablate`, which need no notebook. `reference`
writes the committed results, and `checking` compares a run with them.
"""
