"""The built-in lecture, which the board calls the tour."""
