"""The computations behind each page: numbers only, cached, and shared between viewers."""
