"""Our tree builder. `ranker` is the method, and `learning` fits its weights.

`survey` reads the site, `cues` propose parents, and `candidates` gathers those as a table.
`breadcrumbs`, `pagination`, `headlines` and `labels` read what pages say of themselves.
"""
