"""Synthetic data that is tailored to a lesson: the files in `data/`, and four look-alike sets."""
