"""The process that makes one scheduled backup, so that the backup does not slow the server.

It reads its job from standard input, and prints the file's name, or exits 1 with the cause.
"""

import os
import pickle
import sqlite3
import sys

from sqlalchemy.exc import DBAPIError

from turnhall.bots.tether import tether
from turnhall.store.errors import StoreError, cause_of


def main() -> None:
    tether()
    if sys.platform != "win32":
        os.nice(10)
    rotation, location, now = pickle.load(sys.stdin.buffer)
    try:
        if file := rotation.back_up(location, now):
            print(file.name)
    except (StoreError, OSError, sqlite3.Error, DBAPIError) as error:
        sys.exit(cause_of(error))


if __name__ == "__main__":
    main()
