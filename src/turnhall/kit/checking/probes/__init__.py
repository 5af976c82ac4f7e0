"""Each module looks for one kind of fault in the rules."""
