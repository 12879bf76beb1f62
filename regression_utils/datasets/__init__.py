"""Synthetic generators, and loaders for the bundled synthetic files."""
