"""Survive PostgreSQL's move to a replica that lacks the last commits."""
