"""Usage: TRAIN TEST LAMBDA SECONDS. Trains a shallow ReLU network with Adam, and prints JSON.

It has a skip connection and decays both layers' weights, so it minimises what `fit measure` does.
Its objective is taken with each neuron balanced, which can only lower it. Scoring is not timed.
"""

import json
import math
import sys
import time
from pathlib import Path

import numpy as np
import torch

from tables import read

WIDTH = 512
BATCH = 1024
STEP_SIZES = (0.01, 0.03, 0.1, 0.3)
TRIAL_SHARE = 1 / 6
SNAPSHOTS = 6
SCORED_AT_ONCE = 8192
# A neuron is live if it has this share of the norm.
LIVE = 1e-5


class Network:
    def __init__(self, x: torch.Tensor, y: torch.Tensor, penalty: float) -> None:
        torch.manual_seed(0)
        self.x, self.y, self.penalty = x, y, penalty
        self.hidden = torch.nn.Linear(x.shape[1], WIDTH)
        self.output = torch.nn.Linear(WIDTH, 1, bias=False)
        self.skip = torch.nn.Linear(x.shape[1], 1)

    def predict(self, x: torch.Tensor) -> torch.Tensor:
        f: torch.Tensor = self.output(self.hidden(x).relu_()) + self.skip(x)
        return f[:, 0]

    def masses(self) -> torch.Tensor:
        masses: torch.Tensor = self.hidden.weight.norm(dim=1) * self.output.weight[0].abs()
        return masses.detach()

    def squared_error(self, x: torch.Tensor, y: torch.Tensor) -> float:
        with torch.no_grad():
            f = torch.cat([self.predict(part) for part in x.split(SCORED_AT_ONCE)])
        return float((f - y).double().square().mean())

    def objective(self) -> float:
        return self.squared_error(self.x, self.y) / 2 + self.penalty * float(self.masses().sum())

    def train(self, step_size: float, seconds: float, snapshots: int) -> list[dict[str, float]]:
        """The step size falls along a cosine, to 0 when the time is up."""
        groups = [
            {"params": [self.hidden.weight, self.output.weight], "weight_decay": self.penalty},
            {"params": [self.hidden.bias, *self.skip.parameters()]},
        ]
        adam = torch.optim.Adam(groups, fused=True)
        trace, spent = [], 0.0
        for snapshot in range(1, snapshots + 1):
            start = time.perf_counter() - spent
            while (spent := time.perf_counter() - start) < seconds * snapshot / snapshots:
                for group in adam.param_groups:
                    group["lr"] = step_size * (1 + math.cos(math.pi * spent / seconds)) / 2
                rows = torch.randint(len(self.y), (BATCH,))
                adam.zero_grad()
                loss = (self.predict(self.x[rows]) - self.y[rows]).square().mean() / 2
                torch.autograd.backward(loss)
                adam.step()
            trace.append({"seconds": spent, "objective": self.objective()})
        return trace


def main(train: Path, test: Path, penalty: float, seconds: float) -> None:
    # Decayed weights would otherwise become subnormal, and slow every step.
    torch.set_flush_denormal(True)
    raw_x, raw_y = read(train, np.float64)

    def scaled(path: Path) -> tuple[torch.Tensor, torch.Tensor]:
        x, y = read(path, np.float64)
        x = (x - raw_x.mean(axis=0)) / raw_x.std(axis=0)
        return torch.from_numpy(x).float(), torch.from_numpy(y - raw_y.mean()).float()

    rows = scaled(train)
    trials = {
        size: Network(*rows, penalty).train(size, TRIAL_SHARE * seconds, 1)[0]["objective"]
        for size in STEP_SIZES
    }
    # A short trial favours large steps, so the best two both get the whole time.
    networks = {
        size: Network(*rows, penalty) for size in sorted(trials, key=trials.__getitem__)[:2]
    }
    traces = {size: each.train(size, seconds, SNAPSHOTS) for size, each in networks.items()}
    step_size = min(traces, key=lambda size: traces[size][-1]["objective"])
    network, trace = networks[step_size], traces[step_size]
    masses = network.masses()
    printed = {
        **trace[-1],
        "trace": trace,
        "stepSize": step_size,
        "atoms": int((masses > LIVE * masses.sum()).sum()),
        "test": {"rmse": math.sqrt(network.squared_error(*scaled(test)))},
    }
    print(json.dumps(printed))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]), float(sys.argv[4]))
