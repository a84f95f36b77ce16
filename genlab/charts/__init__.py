"""Results in, Plotly figures out. Nothing here fits a model."""
