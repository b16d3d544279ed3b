"""Writes src/test/resources/peers/networks.csv: PyTorch's objective and gradient for some networks.

Run it from the project's root. A cell holds a row-major array. Each layer's parameters are a row a
unit, ending in its bias, and the skip connection comes last.
"""

from pathlib import Path

import torch
from torch.nn import functional

ROWS = 7
FEATURES = 3
LAMBDA = 0.3
CORNER = 0.8
# Our options, the number of classes, and each layer's width with whether a ReLU follows.
CASES = [
    ("hidden=4", 0, [(4, True), (1, False)]),
    ("hidden=4,3 skip=true", 0, [(4, True), (3, True), (2, False)]),
    (
        f"hidden=4 linear-layers=2 loss=huber huber-corner={CORNER}",
        0,
        [(3, False), (3, False), (4, True), (2, False)],
    ),
    ("hidden=3,3 activation=linear", 0, [(3, False), (3, False), (2, False)]),
    ("hidden=4,3 penalize-biases=true", 2, [(4, True), (3, True), (1, False)]),
    ("hidden=4,4 bottlenecks=2", 3, [(4, True), (2, False), (4, True), (3, False)]),
]


def draw(rows: int, columns: int) -> torch.Tensor:
    return torch.randn(rows, columns, dtype=torch.float64).round(decimals=3)


def cell(*arrays: torch.Tensor) -> str:
    return " ".join(f"{value:.13g}" for array in arrays for value in array.flatten().tolist())


def losses(options: str, classes: int, f: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    if classes == 2:
        return functional.binary_cross_entropy_with_logits(f, y, reduction="none")[:, 0]
    if classes:
        return functional.cross_entropy(f, y[:, 0].long(), reduction="none")
    if "huber" in options:
        return functional.huber_loss(f, y, reduction="none", delta=CORNER).sum(dim=1)
    return functional.mse_loss(f, y, reduction="none").sum(dim=1) / 2


def line(options: str, classes: int, layers: list[tuple[int, bool]]) -> str:
    outputs = layers[-1][0]
    x = draw(ROWS, FEATURES)
    index = torch.arange(ROWS, dtype=torch.float64)
    y = (index % classes)[:, None] if classes else draw(ROWS, outputs)
    weights = 1 + index % 4

    f, parts, squares = x, [], []
    for number, (width, relu) in enumerate(layers, 1):
        part = draw(width, f.shape[1] + 1).requires_grad_()
        f = functional.linear(f, part[:, :-1], part[:, -1])
        f = f.relu() if relu else f
        with_biases = "penalize-biases" in options and number < len(layers)
        squares.append((part if with_biases else part[:, :-1]).square().sum())
        parts.append(part)
    if "skip" in options:
        parts.append(draw(outputs, FEATURES + 1).requires_grad_())
        f = f + functional.linear(x, parts[-1][:, :-1], parts[-1][:, -1])

    mean = (weights * losses(options, classes, f, y)).sum() / weights.sum()
    objective = mean + LAMBDA * torch.stack(squares).mean()
    gradient = torch.autograd.grad(objective, parts)
    arrays = cell(x), cell(y), cell(weights), cell(*parts), cell(objective), cell(*gradient)
    return ",".join((f'"{options}"', str(classes), str(LAMBDA), *arrays))


torch.manual_seed(0)
lines = ["options,classes,lambda,x,y,weights,parameters,objective,gradient"]
lines += [line(*case) for case in CASES]
Path("src/test/resources/peers/networks.csv").write_text("\n".join(lines) + "\n")
