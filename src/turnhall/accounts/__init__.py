"""Users, their passwords and their tokens. No SQL."""
