"""Our extractor. A page goes through these stages:

1. `parsing` cuts its text into blocks, and reads what its markup declares.
2. `features` describes each block by named numbers. From here on, many pages go as one `lot`.
3. `headline` chooses the block that is the headline.
4. `analysis` gives each block its probability of being body, in rounds of a small `network`.
5. `body` chooses the blocks to keep, by rules, and writes them as text or as Markdown.
6. `fields` reads the date, the credits, the links, the pictures and the page's type.

`view` and `bodies` have the public functions. `model` holds all that is learnt, and
`learning` learns it. Nothing else here imports that, because scikit-learn is slow to load.

A page's result depends on that page alone. Only `lab mine` goes further, with `site`.
"""
