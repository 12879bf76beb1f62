"""Read a user's file into a DataFrame. Start at `reader.py`."""
