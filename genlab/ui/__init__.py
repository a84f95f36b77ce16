"""The live board and the server around it."""
