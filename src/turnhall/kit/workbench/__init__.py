"""The page behind `turnhall dev`.

The page keeps the match: its log, and the state after each entry. The server keeps a process with
the author's rules in it, which turns a `Plan` into a `Reply`, and replaces that process whenever
a file is saved. So no mistake in the rules can reach the server or lose the match.
"""
