"""The protocol over HTTP, and the site's files."""
