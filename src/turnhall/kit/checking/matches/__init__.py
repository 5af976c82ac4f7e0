"""Play the matches that are examined."""
