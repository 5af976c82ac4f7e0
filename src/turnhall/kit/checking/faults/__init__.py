"""Turn what a probe has found into a report."""
