"""Read records of matches, and have bots judge each move."""
