"""Our topic detector, in `detector`, and the labels that we give to topics."""
