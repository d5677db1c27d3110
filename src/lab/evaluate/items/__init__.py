"""The items behind a score: what each was, what it was answered, and what is right.

A task's predictions say little of its data, but each row has its place there, in `data_row`. The
task's companion class, a subclass of `Items` in `base`, follows that back to the item. It also
knows how the task's items are exported, how they are shown, and how their gold is corrected.

`scores` gives each item a score, and `changes` lists a method's errors, wins and losses. `given`
holds answers that were made elsewhere, and `corrections` a file of corrected gold. The companions
of the two general tasks are `classification` and `answers`; the others are in `lab.tasks.items`.
"""
