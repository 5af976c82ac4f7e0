"""One table as a value, and the rules of sitting and playing at it. Nothing here waits or sends."""
