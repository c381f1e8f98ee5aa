"""Machine-level forms of the functions in `lanes`."""
