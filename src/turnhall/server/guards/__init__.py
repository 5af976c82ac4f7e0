"""Keep one client from using up the server's CPU, memory or connections."""
