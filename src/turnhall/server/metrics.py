"""What the site tells Prometheus. Counts only: no names, ids or addresses."""

from collections.abc import Callable, Sequence

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from turnhall.hall.hall import Hall
from turnhall.hall.table.writes import Opening, Result, Write
from turnhall.records.log import Logged

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Metrics:
    def __init__(
        self, hall: Hall, is_ready: Callable[[], bool], count_connections: Callable[[], int]
    ) -> None:
        # Its own registry, so that a host application's metrics are left alone.
        self.registry = ours = CollectorRegistry()
        ProcessCollector(registry=ours)

        def gauge(name: str, meaning: str, read: Callable[[], float]) -> None:
            Gauge(f"turnhall_{name}", meaning, registry=ours).set_function(read)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"turnhall_{name}", meaning, labels, registry=ours)

        def timer(name: str, meaning: str) -> Histogram:
            return Histogram(f"turnhall_{name}_seconds", meaning, buckets=_SECONDS, registry=ours)

        gauge("ready", "1 while it can take players.", is_ready)
        gauge("overloaded", "1 while new matches are refused.", lambda: hall.limits.is_overloaded)
        gauge("tables", "Tables in memory.", lambda: len(hall.tables))
        gauge("connections", "Open sockets and long polls.", count_connections)
        gauge("seeks", "Users looking for a match.", lambda: len(hall.seeks))
        meaning = "Unfinished matches that the rules cannot carry on."
        self.parked = Gauge("turnhall_parked", meaning, registry=ours)
        self.guests_pruned = counter("guests_pruned", "Unused guests deleted.")
        self.backup_failures = counter("backup_failures", "Scheduled backups that failed.")
        meaning = "When the newest scheduled backup was made, or 0."
        self.last_backup = Gauge("turnhall_last_backup_timestamp_seconds", meaning, registry=ours)
        self.refusals = counter("refusals", "Requests refused.", "code")
        self.loop_delay = timer("loop_delay", "How late the event loop runs.")
        self._entries = counter("entries", "Moves, ticks and other entries stored.")
        self._finished = counter("matches_finished", "Matches finished.")
        self._failures = counter("commit_failures", "Commits that failed.")
        self._commits = timer("commit", "How long a commit takes.")

    def committed(self, writes: Sequence[Write] | None, seconds: float) -> None:
        """Count a commit. `writes` is None if it failed."""
        if writes is None:
            self._failures.inc()
            return
        kinds = list(map(type, writes))
        self._commits.observe(seconds)
        self._entries.inc(kinds.count(Logged) - kinds.count(Opening))
        if Result in kinds:
            self._finished.inc(kinds.count(Result))
