"""The words that biographies are written with, as regular expressions in simplified characters.

`common` has the pieces that the others are built from. `names` has the patterns for personal
names, `fields` those for a person's other fields, and `pages` those that tell kinds of page apart.

The patterns only propose candidates and describe them: what each cue is worth is learnt. The names
of many groups become parts of cues' names, so to rename one the model must be fitted again.

Every repeat is bounded, so that a search stays linear in the length of the page.
"""
