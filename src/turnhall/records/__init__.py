"""What a match leaves behind: its stored log, its record, its replay and the ratings."""
