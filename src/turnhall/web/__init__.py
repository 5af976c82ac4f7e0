"""The browser's code: `static/` is served as it is, and `templates/` makes the pages."""

from pathlib import Path

STATIC = Path(__file__).with_name("static").resolve()
TEMPLATES = Path(__file__).with_name("templates")
