"""The messages between the pool and a worker. Each is sent as a length and then a pickle."""

import pickle
import sys
from pathlib import Path
from typing import IO, Any

from msgspec import Struct

from turnhall.bots.job import Job
from turnhall.rules.loading import file_texts, import_file

# A worker's first line. Whatever comes before it was printed while Python started.
GREETING = b"turnhall bot worker\n"

_LENGTH_BYTES = 8


class PackedJob(Struct, frozen=True):
    """A job, and what a worker must load before it can unpickle that job."""

    search_path: list[str]
    # Rules that were loaded by path go as text, since the file may have been edited since.
    files: list[tuple[str, bytes]]
    job: bytes

    @classmethod
    def pack(cls, job: Job) -> "PackedJob":
        game = job.observation.game
        if game.__module__ == "__main__":
            raise ValueError(
                f"{game.__name__} is defined in the script that was run, which a bot's process "
                "does not run again. Move the class to a file of its own."
            )
        return cls(list(sys.path), file_texts(game), pickle.dumps(job))

    def unpack(self) -> Job:
        sys.path.extend(folder for folder in self.search_path if folder not in sys.path)
        for path, text in self.files:
            import_file(Path(path), text)
        job: Job = pickle.loads(self.job)
        return job


class Retire(Struct, frozen=True):
    """Tells a worker that it has no more jobs, and should exit."""


class Started(Struct, frozen=True):
    """Tells the pool that the game and its bot are loaded, so the job's time runs from now.

    A judgement that is slow only because the machine is busy sends it again.
    """


class Failure(Struct, frozen=True):
    reason: str


def send(pipe: IO[bytes], message: object) -> None:
    body = pickle.dumps(message)
    pipe.write(len(body).to_bytes(_LENGTH_BYTES, "big") + body)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """The next message. Raises `EOFError` once the other end has gone."""
    return pickle.loads(_read(pipe, int.from_bytes(_read(pipe, _LENGTH_BYTES), "big")))


def _read(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data
