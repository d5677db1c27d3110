"""What `learning` makes of a page and its true body before it fits anything."""
