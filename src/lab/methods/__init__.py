"""The papers' methods and ours. They read no user's files and print nothing.

| Job | The paper's method | Ours |
|---|---|---|
| Site trees | `hierarchy.paper` | `hierarchy.ours` |
| Body text | `extraction.paper` | `extraction.ours` |
| Classes | `title_bayes`, `keyword_weights` | `classification` |
| Expert profiles | `profiles.paper` | `profiles.ours` |
| Topics | `topics.paper` | `topics.ours` |
| Ranking topics | `ranking.paper` | `ranking.ours` |
| Link analysis | `link_analysis` | None |

A package's other files are baselines, or steps that both methods use.
"""
