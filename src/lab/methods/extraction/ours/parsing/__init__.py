"""Stage 1: reduce a page's DOM to what the later stages read, which is a `ParsedPage`."""
