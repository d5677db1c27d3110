"""Pages and saved sites, from their bytes. This package has the project's only HTML parser.

`page` parses one page, and `site` holds a site's pages together. To follow a site's links,
`addresses` works out which saved page a link means, and `origin` finds the site's root and home
page. `outline` and `trails` read each page's links and breadcrumbs, and `contexts` the words around
its links.
"""
