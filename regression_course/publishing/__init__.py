"""Build the website and the slides from the notebooks. It needs the `publish` extra."""

from pathlib import Path

ASSETS = Path(__file__).parent / "assets"
