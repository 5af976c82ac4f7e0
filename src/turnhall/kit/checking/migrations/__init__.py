"""Try an author's migrations on old states."""
