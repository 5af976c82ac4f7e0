"""Back a site up, restore it, and copy it to another database."""
