"""`turnhall check`: play a game many times, and look for faults in its rules.

Start with `run`. It picks a setup (seats, options and seed) for each match, and `checker` plays the
match. Each point in a match is a scene. A probe tests one scene, and raises a `Finding` if it sees
a fault.
"""
