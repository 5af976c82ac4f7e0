"""Queries about tables, matches and ratings."""
