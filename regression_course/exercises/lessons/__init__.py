"""The exercises. Each file is named after its notebook, and is found by being here."""
