"""Pair the players who are seeking a match."""
