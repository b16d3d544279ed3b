"""Usage: TRAIN TEST LAMBDA EPOCHS STEP_SIZE PROCESSES. Trains 16-256-256-1, and prints JSON.

It minimises what `fit network --hidden 256,256` does, by fused Adam under the same schedule, on
rows that are already in memory as tensors. Only the steps are timed. One process uses all cores on
each batch; several take a core and a batch each, and average their gradients at every step.
"""

import json
import math
import os
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import torch.distributed
from torch import nn
from torch.multiprocessing.spawn import spawn

from tables import read

WIDTH = 256
BATCH = 256
WARM_UP = 0.03


@dataclass(frozen=True)
class Job:
    train: Path
    test: Path
    penalty: float
    epochs: int
    step_size: float
    processes: int


def descend(model: nn.Module, x: torch.Tensor, y: torch.Tensor, job: Job, decay: float) -> None:
    weights = [p for p in model.parameters() if p.dim() == 2]  # noqa: PLR2004
    biases = [p for p in model.parameters() if p.dim() == 1]
    groups = [{"params": weights, "weight_decay": decay}, {"params": biases}]
    adam = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True)
    steps, done = job.epochs * math.ceil(len(y) / BATCH), 0
    for _ in range(job.epochs):
        order = torch.randperm(len(y))
        for rows, labels in zip(x[order].split(BATCH), y[order].split(BATCH), strict=True):
            share = min((done + 1) / (WARM_UP * steps), 1 - done / steps)
            for group in adam.param_groups:
                group["lr"] = job.step_size * share
            adam.zero_grad()
            torch.autograd.backward(nn.functional.mse_loss(model(rows)[:, 0], labels) / 2)
            adam.step()
            done += 1


def run(rank: int, job: Job, meeting: Path) -> None:
    # Decayed weights would otherwise become subnormal, and slow every step.
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    x, y = read(job.train, np.float32)
    centre, spread = x.mean(axis=0, dtype=np.float64), x.std(axis=0, dtype=np.float64)
    mean, unit = float(y.mean()), float(y.std())
    network = nn.Sequential(
        nn.Linear(x.shape[1], WIDTH),
        nn.ReLU(inplace=True),
        nn.Linear(WIDTH, WIDTH),
        nn.ReLU(inplace=True),
        nn.Linear(WIDTH, 1),
    )
    model: nn.Module = network
    if job.processes > 1:
        torch.set_num_threads(1)
        os.environ["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
        torch.distributed.init_process_group(
            "gloo", init_method=meeting.as_uri(), rank=rank, world_size=job.processes
        )
        model = nn.parallel.DistributedDataParallel(network, gradient_as_bucket_view=True)
    share = len(y) // job.processes
    own = slice(rank * share, (rank + 1) * share)
    rows = torch.from_numpy((x[own] - centre) / spread).float()
    labels = torch.from_numpy((y[own] - mean) / unit)
    # Labels of deviation 1 divide the loss by unit^2, and R of three layers by unit^(2/3).
    decay = 2 / 3 * job.penalty / unit ** (4 / 3)

    start = time.perf_counter()
    descend(model, rows, labels, job, decay)
    seconds = time.perf_counter() - start

    if rank == 0:
        test_x, test_y = read(job.test, np.float32)
        with torch.no_grad():
            f = network(torch.from_numpy((test_x - centre) / spread).float())[:, 0].numpy()
        error = math.sqrt(np.mean(np.square(mean + unit * f - test_y, dtype=np.float64)))
        print(json.dumps({"seconds": seconds, "test": {"rmse": error}}), flush=True)


def main(job: Job) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        meeting = Path(scratch, "meeting")
        if job.processes == 1:
            run(0, job, meeting)
        else:
            spawn(run, (job, meeting), job.processes)  # type: ignore[no-untyped-call]


if __name__ == "__main__":
    train, test, penalty, epochs, step_size, processes = sys.argv[1:]
    main(Job(Path(train), Path(test), float(penalty), int(epochs), float(step_size), int(processes)))
