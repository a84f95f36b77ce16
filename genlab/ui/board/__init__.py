"""The Python side of the board: from a request to everything that the board draws."""
