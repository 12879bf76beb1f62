"""Fit a model to a DataFrame, and explain it. Start at `report.py`."""
