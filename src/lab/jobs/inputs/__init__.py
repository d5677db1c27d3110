"""Reading users' own files, as they were really saved. Every job reads through this package.

A job starts from one of four modules: `tables` for rows, `documents` for pages and texts, `sites`
for a whole site, and `threads` for a forum. The other modules are the layers below those:

- bytes: `streams`, `containers`, `warcs` and `limits`;
- rows of cells: `grids`, `json_records` and `workbooks`;
- what the cells mean: `header_rows`, `headerless`, `columns`, `headings` and `values`.
"""
