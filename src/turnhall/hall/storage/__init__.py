"""Store the tables' changes, and load the tables again."""
