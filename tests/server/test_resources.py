"""Connections, remembered results and the cache stay bounded and true."""

import gc
import os
import shutil
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from annotator.core import cache
from annotator.core.memory_cache import MemoryCache
from annotator.core.study import About, StorageError, Study, cached_per_revision
from annotator.server import tuning
from db import connection


def elsewhere(act):
    thread = threading.Thread(target=act)
    thread.start()
    thread.join()


def test_a_threads_connection_closes_with_it(study):
    study.close()
    gc.disable()
    try:
        elsewhere(lambda: study.save(About(title="Changed")))
        assert [path.name for path in study.path.parent.iterdir()] == ["study.db"]
    finally:
        gc.enable()


def test_closing_everywhere_reaches_threads_that_live_on(study):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(study.save, About(title="Changed")).result()
        study.close_everywhere()
        assert [path.name for path in study.path.parent.iterdir()] == ["study.db"]
        assert isinstance(pool.submit(lambda: study.title).exception(), StorageError)


def test_reading_sees_one_moment_until_it_writes(study):
    calls = []
    title = cached_per_revision(lambda study: calls.append(1) or study.title)
    with study.reading():
        assert title(study) == "study"
        elsewhere(lambda: study.save(About(title="Theirs")))
        assert (title(study), study.title, len(calls)) == ("study", "study", 1)
        study.save(About(title=study.title + " and mine"))
        assert title(study) == "study and mine"
    assert Study.open(study.path).title == "study and mine"


def test_short_collections_put_garbage_off_and_do_not_keep_it(monkeypatch):
    class Cycle:
        pass

    cycle = Cycle()
    cycle.itself, watched = cycle, weakref.ref(cycle)
    gc.callbacks.append(tuning.ShortCollections())
    try:
        gc.collect()
        del cycle
        gc.collect()
        assert watched() is not None
        monkeypatch.setattr(tuning, "THOROUGH_EVERY", -1)
        gc.collect()
        assert watched() is None
    finally:
        gc.callbacks.pop()
        gc.unfreeze()


@pytest.mark.parametrize("count", [0, 6, 7])
def test_rows_read_in_parts_get_the_same_types(study, monkeypatch, count):
    sql = f"""SELECT id, text, NULL AS absent, iif(id > 3, id, NULL) AS number, iif(id > 4, lot, NULL) AS real,
                     iif(id > 4, key, NULL) AS word, iif(id > 3, 0.5, 1) AS mixed FROM items LIMIT {count}"""
    whole = connection.frame(study.db, sql)
    monkeypatch.setattr(connection, "ROWS_A_PART", 3)
    pd.testing.assert_frame_equal(connection.frame(study.db, sql), whole)


def test_a_log_left_by_a_deleted_study_does_not_enter_a_new_one(study, tmp_path):
    study.save(About(title="Old"))
    shutil.copy(tmp_path / "study.db-wal", tmp_path / "new.db-wal")
    assert Study.create(tmp_path / "new.db").title == "new"


def test_the_cache_drops_the_stalest_of_its_own_files(tmp_path, monkeypatch):
    monkeypatch.setenv("INTERCODER_CACHE", str(tmp_path))
    folder, now = tmp_path / "encodings" / cache.fingerprint("encoder"), time.time()
    ages = {folder / str(days): days for days in (0, 2, 3, 4, 90)} | {
        tmp_path / "studies" / "thesis.txt": 900
    }
    for path, days in ages.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(100))
        os.utime(path, (now - days * cache.DAY,) * 2)
    for limit, left in ((10_000, "0234"), (300, "023"), (0, "0")):
        cache.tidy(now, limit)
        assert sorted(path.name for path in folder.iterdir()) == list(left)
    assert (tmp_path / "studies" / "thesis.txt").exists()


@pytest.mark.parametrize("rows, kept", [(10, 512), (2**17 - 100, 128), (2**25, 16)])
def test_many_small_results_are_kept_and_few_large_ones(rows, kept):
    memory, table = MemoryCache(), pd.DataFrame({"number": np.broadcast_to(1.0, rows)}, copy=False)
    for key in range(600):
        memory.at_revision("now", key, lambda: table)
    assert memory.at_revision("now", 600 - kept, lambda: None) is table
    assert memory.at_revision("now", 599 - kept, lambda: None) is None
