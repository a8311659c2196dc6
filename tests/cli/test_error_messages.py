"""TensorFlow's errors, really raised by a graph where they can be, and otherwise in its own words."""

import pytest
import tensorflow as tf

from tests.support import TOY, train
from tf_tts import UserError, faults
from tf_tts.training.trainer import Trainer


def test_a_step_that_runs_out_of_memory_names_the_cause_and_the_remedies(data, tmp_path, capsys, monkeypatch):
    greedy = tf.function(lambda size: tf.reduce_sum(tf.cumsum(tf.ones([size, size]))))
    monkeypatch.setattr(Trainer, "_take_step", lambda *_: greedy(tf.constant(1 << 26)))
    train(data, tmp_path, *TOY, "--max_steps=1", status=2)
    line = capsys.readouterr().err.splitlines()[-1]
    assert line.startswith("error: Ran out of memory (OOM when allocating tensor with shape[67108864,67108864]")
    assert all(flag in line for flag in ("--accumulate", "--batch_size", "--max_seconds"))


def test_a_graphs_error_gives_its_cause_and_not_its_stack():
    with pytest.raises(UserError) as caught, faults.explained():
        tf.function(lambda size: tf.reshape(tf.ones([6]), [size, size]))(tf.constant(4))
    assert str(caught.value).startswith(
        "TensorFlow's error InvalidArgument: Input to reshape is a tensor with 6 values"
    )


@pytest.mark.parametrize(
    ("kind", "cause", "remedy"),
    [
        ("ResourceExhausted", "Out of memory while trying to allocate 20401094656 bytes", "Close other programs"),
        ("ResourceExhausted", "runs/a/ckpt-1.data; No space left on device", "free disk space"),
        ("Internal", "failed to allocate 8G from device: CUDA_ERROR_OUT_OF_MEMORY", "Close other programs"),
        ("FailedPrecondition", "DNN library initialization failed", "Check the driver"),
        ("Internal", "libdevice not found at ./libdevice.10.bc", "Check the driver"),
        ("Internal", "NCCL: unhandled cuda error", "--nccl=false"),
        ("Unimplemented", "A deterministic GPU implementation of X is not currently available", "--deterministic"),
        ("Unavailable", "Connection reset by peer", "every worker is running"),
        ("PermissionDenied", "Error executing an HTTP request: 403", "credentials"),
        ("DataLoss", "corrupted record at 12", "is damaged"),
    ],
)
def test_each_kind_has_its_remedy(kind, cause, remedy):
    stack = 'Detected at node a defined at (most recent call last):\n  File "x.py", line 1, in <module>\n\n'
    message = (
        f"Graph execution error:\n\n{stack}2 root error(s) found.\n  (0) SOME_KIND:  {cause}\n\t [[{{{{node a}}}}]]"
    )
    with pytest.raises(UserError) as caught, faults.explained():
        raise getattr(tf.errors, f"{kind}Error")(None, None, message)
    assert cause in str(caught.value) and remedy in str(caught.value) and "SOME_KIND" not in str(caught.value)


def test_other_errors_keep_their_traceback():
    with pytest.raises(ZeroDivisionError), faults.explained():
        divmod(1, 0)
