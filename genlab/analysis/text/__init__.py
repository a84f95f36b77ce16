"""What the page, the report and the command say about a study."""
