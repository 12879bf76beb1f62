"""Arrays in, fitted models out. Start at `models.py`, then read `qr.py` and `solver.py`."""
