"""Times training steps of torchaudio's Tacotron 2, which follows NVIDIA's code. Prints JSON.

`tools/benchmark_training.py` runs this in an environment of its own.
"""

import importlib.util
import json
import sys
import time
from pathlib import Path

import torch


def main() -> None:
    batch, symbols, frames, steps = map(int, sys.argv[1:])
    # The package's __init__ wants native code built for one torch release; this module needs none.
    package = importlib.util.find_spec("torchaudio")
    assert package and package.origin
    spec = importlib.util.spec_from_file_location("peer", Path(package.origin).parent / "models" / "tacotron2.py")
    assert spec and spec.loader
    peer = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(peer)

    torch.set_flush_denormal(True)  # as TensorFlow does; denormal gradients would slow the peer unfairly
    model = peer.Tacotron2().train()
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-3, weight_decay=1e-6)
    ids, mel = torch.randint(1, 100, (batch, symbols)), torch.randn(batch, 80, frames)
    stop = torch.nn.functional.one_hot(torch.full((batch,), frames - 1), frames).float()
    seconds = []
    for _ in range(1 + steps):
        start = time.perf_counter()
        optimizer.zero_grad()
        before, after, stop_logits, _ = model(ids, torch.full((batch,), symbols), mel, torch.full((batch,), frames))
        loss = sum(torch.nn.functional.mse_loss(predicted, mel) for predicted in (before, after))
        (loss + torch.nn.functional.binary_cross_entropy_with_logits(stop_logits, stop)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"seconds": seconds[1:], "parameters": sum(p.numel() for p in model.parameters())}))


if __name__ == "__main__":
    main()
