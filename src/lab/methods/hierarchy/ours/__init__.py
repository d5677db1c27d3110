"""Our method for a site's tree: take the parents that pages declare, and learn to rank the rest.

To read it, start at `ranker`, which is the method. Its steps are these.

1. `pagination` finds the numbered pages of each list, so that they count as one page.
2. `breadcrumbs` reads the parents that pages declare.
3. `survey` tells the site's menus from each page's own links.
4. The `cues` look at the survey and propose parents, each with features that speak for it.
5. `candidates` gathers the proposals in a table, with a row for each child and possible parent.
6. `ranker` scores the rows by a linear model, and builds a tree from the best.

`learning` fits that model's weights. `headlines` and `labels` find what each page is called. The
thresholds in these modules were set by hand, on the sites that `docs/evidence.md` names.
"""
