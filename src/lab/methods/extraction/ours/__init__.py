"""Our extractor. A page goes through these stages:

1. `parsing` cuts its text into blocks, and reads what its markup declares.
2. `features` describes each block by named numbers. From here on, many pages go as one `lot`.
3. `headline` chooses the block that is the headline.
4. `analysis` gives each block its probability of being body, in rounds of a small `network`.
5. `body` chooses the blocks to keep, by rules, and writes them as text or as Markdown.
6. `fields` reads the date, the credits, the links, the pictures and the page's type.

`view` and `text_only` have the public functions, and `selectors` lets a user overrule them. `model`
holds all that is learnt. `learning` learns it, with `training`; nothing else imports those two,
because scikit-learn is slow to load.

Some words that recur:

- A *block* is a run of text such as a paragraph, and a *box* the blocks that an element holds.
- A *lot* is several pages whose blocks are numbered as one run. A *column* has a value for each.
- A box's *style* is its tag and first class. *Twins* are boxes of one style, with parents of one.
- A *gram* is a hashed pair of Chinese characters, or four letters.
- A *dateline* is the line by the headline that has the date, and often the source and the author.

A page's result depends on that page alone. Only `lab mine` goes further, with `site`.
"""
