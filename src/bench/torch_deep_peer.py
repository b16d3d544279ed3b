"""Usage: TRAIN TEST LAMBDA EPOCHS STEP_SIZE BATCH. Trains two hidden layers, and prints JSON.

It minimises what `fit network --hidden 256,256` does, by fused Adam under the same schedule, on all
cores, with the rows already in memory as tensors. Only the steps are timed.
"""

import json
import math
import sys
import time
from pathlib import Path

import numpy as np
import torch

from tables import read, rmse

WIDTH = 256
WARM_UP = 0.03


def main(train: Path, test: Path, penalty: float, epochs: int, peak: float, batch: int) -> None:
    # Decayed weights would otherwise become subnormal, and slow every step.
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    raw_x, raw_y = read(train, np.float64)
    centre, spread, mean, unit = raw_x.mean(axis=0), raw_x.std(axis=0), raw_y.mean(), raw_y.std()
    x = torch.from_numpy((raw_x - centre) / spread).float()
    y = torch.from_numpy((raw_y - mean) / unit).float()

    first, second, last = layers = [
        torch.nn.Linear(*shape) for shape in ((x.shape[1], WIDTH), (WIDTH, WIDTH), (WIDTH, 1))
    ]

    def predict(rows: torch.Tensor) -> torch.Tensor:
        f: torch.Tensor = last(second(first(rows).relu_()).relu_())
        return f[:, 0]

    # Labels of deviation 1 divide the loss by unit^2, and R of three layers by unit^(2/3).
    decay = 2 / 3 * penalty / float(unit) ** (4 / 3)
    groups = [
        {"params": [layer.weight for layer in layers], "weight_decay": decay},
        {"params": [layer.bias for layer in layers]},
    ]
    adam = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True)
    steps, done = epochs * math.ceil(len(y) / batch), 0

    start = time.perf_counter()
    for _ in range(epochs):
        order = torch.randperm(len(y))
        for rows, labels in zip(x[order].split(batch), y[order].split(batch), strict=True):
            for group in adam.param_groups:
                group["lr"] = peak * min((done + 1) / (WARM_UP * steps), 1 - done / steps)
            adam.zero_grad()
            torch.autograd.backward(torch.nn.functional.mse_loss(predict(rows), labels) / 2)
            adam.step()
            done += 1
    seconds = time.perf_counter() - start

    test_x, test_y = read(test, np.float64)
    with torch.no_grad():
        f = predict(torch.from_numpy((test_x - centre) / spread).float()).numpy()
    print(json.dumps({"seconds": seconds, "test": {"rmse": rmse(mean + unit * f, test_y)}}))


if __name__ == "__main__":
    train, test, penalty, epochs, peak, batch = sys.argv[1:]
    main(Path(train), Path(test), float(penalty), int(epochs), float(peak), int(batch))
