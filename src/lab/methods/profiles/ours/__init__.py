"""Our profile extractor, which chooses a page's subject and then each of that person's fields.

Each choice is among candidates, such as all the ranks that a page mentions. A candidate has cues,
which are named binary features such as "after label", and its score is the sum of their weights.

A page passes through these modules in turn.

1. `cleaning` removes its menus, and blanks what it says of other people. `tables` finds its labels.
2. `subject` lists whom it may be about, with the names that `name_mentions` finds.
3. `details` lists the candidates for each of the subject's fields, which `values` normalises.
4. `ranker` makes each choice. Start reading there, at `profile`.

`learning` fits the weights, on labelled pages and on the `variations` of them. `patterns` has the
regular expressions. `names` checks the names in a user's table.

To add a field, name it in `FIELDS`, and give it labels and patterns in `patterns/fields.py`. Its
cues have no weights, so it is never answered, until pages are labelled and `make models` is run.
"""
