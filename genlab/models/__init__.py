"""Model families. Each solves all the requested settings on one set of rows at once."""
