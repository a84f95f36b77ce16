"""What the server keeps between requests: cached results, running jobs and viewers' sessions."""
