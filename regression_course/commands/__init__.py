"""The command line: `cli.py` parses the arguments, and each command has a module."""
