"""Question definitions. Each module is named after its notebook, and imported automatically."""
