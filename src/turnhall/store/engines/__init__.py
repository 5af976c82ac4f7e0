"""SQLite and PostgreSQL, and the threads that talk to them."""
