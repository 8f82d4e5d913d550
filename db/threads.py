"""One connection a thread, closed when its thread ends."""

import contextlib
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path

from db import connection
from db.connection import Database, StorageError


class ThreadConnection:
    """A connection is a reference cycle, so without this it would stay open until a full collection."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self._reading = False  # whether its transaction only reads
        self.close = weakref.finalize(self, db.close)
        self.close.atexit = False  # A daemon thread may still be using it.

    @property
    def writing(self) -> bool:
        return self.db.conn.in_transaction and not self._reading

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """A read transaction, unless a transaction is under way."""
        if self.db.conn.in_transaction:
            yield
            return
        self.db.conn.execute("BEGIN")
        self._reading = True
        try:
            yield
        finally:
            self.stop_reading()

    def stop_reading(self) -> None:
        if self._reading:
            self._reading = False
            self.db.conn.commit()


class Connections:
    def __init__(self, locate: Callable[[], Path]) -> None:
        self._locate = locate
        self._local = threading.local()
        self._all: weakref.WeakSet[ThreadConnection] = weakref.WeakSet()
        self._lock = threading.Lock()
        self._ended = False

    def mine(self) -> ThreadConnection:
        try:
            return self._local.held
        except AttributeError:
            with self._lock:
                if self._ended:
                    raise StorageError("it was closed; reload the page") from None
                self._local.held = ThreadConnection(connection.connect(self._locate()))
                self._all.add(self._local.held)
            return self._local.held

    def close_mine(self) -> None:
        if held := self._local.__dict__.pop("held", None):
            held.close()

    def end(self) -> None:
        """Close every thread's connection for good. What they were doing is rolled back."""
        with self._lock:
            self._ended, others = True, list(self._all)
        for held in others:
            with contextlib.suppress(StorageError):
                held.db.conn.interrupt()
        time.sleep(0.1 if others else 0)  # for interrupted queries to unwind
        for held in others:
            with contextlib.suppress(StorageError):
                # This clears the interrupt, which would stop the last checkpoint.
                held.db.conn.execute("SELECT 1")
            held.close()
