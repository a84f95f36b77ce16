"""Lectures: the file format, the built-in tour, and the rooms in which a hall takes part."""
