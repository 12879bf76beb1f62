"""Grade submissions. `gradebook.py` runs in the teacher's process, `worker.py` in the sandbox."""
