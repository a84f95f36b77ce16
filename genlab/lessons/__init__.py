"""A folder for each page, with its settings, numbers, charts, scenarios and script."""
