"""The report on some runs: as a page to explore, as a document to hand in, or as Markdown.

`claims` reads a run's verdicts, and `findings` puts each in words, with the help of `readings`
and `cases`. `chapters` gathers all that is shown of one run. `page` and `document` lay the
chapters out, with the templates of the same names.
"""
