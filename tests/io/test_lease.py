"""The lock in an object store, with threads for trainers."""

import concurrent.futures
import contextlib
import json
import os
import threading
import time

import pytest
from werkzeug.wrappers import Response

from tests.io.stores import serving
from tf_tts.errors import UserError
from tf_tts.store import storage
from tf_tts.store.leases import LockLost
from tf_tts.store.locks import hold_lock

KEY, LOCK = "lease/.lock", "s3://voices/lease/.lock"
STALE = json.dumps({"holder": "a dead trainer", "seconds": 0.2}).encode()
CONDITIONS = ("HTTP_IF_MATCH", "HTTP_IF_NONE_MATCH")


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setattr(storage, "require_support", lambda path: None)  # tensorflow-io would abort pytest's exit
    with serving() as store:
        for name, value in store.variables.items():
            monkeypatch.setenv(name, value)
        store.client.delete_object(Bucket="voices", Key=KEY)
        yield store


def refusal(code, status):
    return Response(f"<Error><Code>{code}</Code></Error>", status)


def race(store, racers, change=lambda request: None):
    """Whether each got the lock, when all have read it before any writes."""
    all_write, all_tried, writes = threading.Barrier(racers), threading.Barrier(racers), iter(range(racers))

    def hold_back(request):
        if request["REQUEST_METHOD"] == "PUT" and next(writes, None) is not None:
            all_write.wait(60)
        return change(request)

    def contend(_):
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(hold_lock(LOCK, "busy", 20))
            except UserError as error:
                assert str(error) == "busy"
                return False
            finally:
                all_tried.wait(60)
        return True

    store.before_request = hold_back
    with concurrent.futures.ThreadPoolExecutor(racers) as pool:
        return sorted(pool.map(contend, range(racers)))


@pytest.mark.parametrize("stale", [False, True])
def test_one_of_those_that_start_at_once_gets_the_lock(store, stale, caplog):
    if stale:
        store.write(KEY, STALE)
    assert race(store, 4) == [False, False, False, True]
    assert not store.objects(KEY) and "without conditional writes" not in caplog.text


@pytest.mark.parametrize("stale", [False, True])
def test_a_write_that_comes_late_does_not_take_the_lock(store, stale):
    """No pause before reading it back would catch this one."""
    if stale:
        store.write(KEY, STALE)

    def let_a_rival_in(request):
        if request["REQUEST_METHOD"] == "PUT":
            store.before_request = lambda request: None
            store.write(KEY, b"the rival's")

    store.before_request = let_a_rival_in
    with pytest.raises(UserError, match="busy"), hold_lock(LOCK, "busy"):
        pass
    assert store.read(KEY) == b"the rival's"


def ignores(request):
    for name in CONDITIONS:
        request.pop(name, None)


def lacks(request):
    return refusal("NotImplemented", 501) if set(CONDITIONS) & set(request) else None


def misjudges(request):
    return refusal("PreconditionFailed", 412) if "HTTP_IF_MATCH" in request else None


@pytest.mark.parametrize("fault", [ignores, lacks, misjudges])
def test_a_store_without_conditional_writes_is_warned_of_and_keeps_a_later_trainer_off(store, fault, caplog):
    store.write(KEY, STALE)
    store.before_request = fault
    with hold_lock(LOCK, "busy", 5):
        assert "without conditional writes" in caplog.text
        with pytest.raises(UserError, match="busy"), hold_lock(LOCK, "busy"):
            pass
    assert not store.objects(KEY)


def test_the_last_writer_wins_a_race_in_a_store_that_ignores_conditions(store):
    assert race(store, 2, ignores) == [False, True]


def test_an_earlier_releases_lock_holds_while_it_is_renewed_and_then_expires(store, monkeypatch):
    monkeypatch.setattr("tf_tts.store.leases.LEASE_SECONDS", 0.2)
    store.before_request = lambda request: request["REQUEST_METHOD"] == "GET" and store.write(KEY, os.urandom(16))
    with pytest.raises(UserError, match="busy"), hold_lock(LOCK, "busy"):
        pass
    store.before_request = lambda request: None
    with hold_lock(LOCK, "busy"):
        assert json.loads(store.read(KEY))["seconds"] == 30


def test_a_renewal_whose_reply_is_lost_does_not_lose_the_lock(store):
    def write_and_fail(request):
        if request["REQUEST_METHOD"] == "PUT":
            store.before_request = lambda request: None
            store.write(KEY, request["wsgi.input"].read(int(request["CONTENT_LENGTH"])))
            return refusal("InternalError", 500)
        return None

    with hold_lock(LOCK, "busy", 10):
        store.before_request, deadline = write_and_fail, time.monotonic() + 60
        while json.loads(store.read(KEY))["renewals"] < 3:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        storage.confirm_write("s3://voices/lease/file")
    assert not store.objects(KEY)


@pytest.mark.parametrize("cause", ["taken over by a rival", "removed", "Could not renew"])
def test_a_holder_that_loses_the_lock_is_told_and_cannot_write(store, cause):
    lost, rivals = concurrent.futures.Future(), json.dumps({"holder": "a rival", "seconds": 30}).encode()

    def on_lost(error):
        if not lost.done():
            lost.set_result(error)
        raise error

    with hold_lock(LOCK, "busy", 4, on_lost):
        if cause == "removed":
            store.client.delete_object(Bucket="voices", Key=KEY)
        elif "rival" in cause:
            store.write(KEY, rivals)
        else:
            store.before_request = lambda request: refusal("AccessDenied", 403)
        assert cause in str(lost.result(60)) and lost.result().taken == (cause != "Could not renew")
        store.before_request, path = lambda request: None, "s3://voices/lease/checkpoints"
        for write in (storage.makedirs, storage.remove, storage.rmtree, lambda path: storage.write_bytes(path, b"")):
            with pytest.raises(LockLost, match=cause):
                write(path)
        storage.confirm_write("s3://voices/lease_beside/file")
    if "rival" in cause:
        assert store.read(KEY) == rivals
