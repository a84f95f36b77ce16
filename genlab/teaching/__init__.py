"""Named scenarios for each page, and the lecture that walks through them."""
