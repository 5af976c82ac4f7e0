"""Tournaments: who has entered, who meets whom, and how they stand. No sockets and no SQL."""
