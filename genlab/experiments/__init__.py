"""Rows and fits that several lessons share, cached so that a slider can be dragged."""
