"""Stage 6: the rest of a page's description, each part read from around its headline and body."""
