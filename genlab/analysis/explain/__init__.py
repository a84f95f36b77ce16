"""What the recommended model has learned, and how far to trust it, checked on held-out rows."""
