import pytest
import tensorflow as tf

from tests.support import QUICK, run
from tf_tts.training import trainer


class Chosen(Exception):
    pass


@pytest.mark.parametrize(
    ("flags", "gpus", "compiled"),
    [
        ("--model=duration --max_steps=299", [], False),
        ("--model=duration --max_steps=300", [], True),
        ("--model=duration --max_steps=299 --buckets=1", [], True),
        ("--model=duration --max_steps=9000 --max_epochs=2", [], False),
        ("--model=duration --max_minutes=1", [], True),
        ("--model=duration --max_steps=2", ["a GPU"], True),
        ("--model=duration --max_steps=2 --jit", [], True),
        ("--model=duration --max_steps=9000 --nojit", [], False),
        ("--model=toy --max_steps=2", [], True),
    ],
)
def test_only_a_run_that_repays_it_is_compiled(flags, gpus, compiled, data, tmp_path, monkeypatch):
    def optimizer(*_, jit):
        raise Chosen(jit)

    def repays(*arguments, real=trainer.repays_compiling):
        with monkeypatch.context() as patch:
            patch.setattr(tf.config, "get_visible_devices", lambda _: gpus)
            return real(*arguments)

    monkeypatch.setattr(trainer, "Optimizer", optimizer)
    monkeypatch.setattr(trainer, "repays_compiling", repays)
    quick = [flag for flag in QUICK if "jit" not in flag]
    with pytest.raises(Chosen) as chosen:
        run("train", f"--data_dir={data}", f"--run_dir={tmp_path / 'run'}", *quick, *flags.split())
    assert chosen.value.args == (compiled,)
