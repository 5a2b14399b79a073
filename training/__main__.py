"""Train the network on pages that are made afresh for every batch, and write glyphs.bin."""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ludometry.hacking.dictionary import frequencies
from ludometry.hacking.screen.words import COMMON, bits_of
from training.fonts import GLYPHS, Face, faces
from training.pages import IGNORED, ROWS, examples

WEIGHTS = Path(__file__).parents[1] / "src/ludometry/hacking/screen/glyphs.bin"
# Each hidden layer's outputs, kernel, stride and padding.
LAYERS = [
    (24, (5, 5), (2, 2), (2, 2)),
    (48, (3, 3), (2, 2), (1, 1)),
    (64, (3, 3), (2, 1), (1, 1)),
    (128, (3, 3), (1, 1), (0, 1)),
    (128, (1, 3), (1, 1), (0, 1)),
]
BATCH, POOL, USES = 16, 512, 2
FILTER_BYTES = 350_003  # About 18 bits an entry.
COMMON_COUNT = 300


def network() -> nn.Sequential:
    layers, inputs = [], 1
    for outputs, kernel, stride, padding in LAYERS:
        convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
        layers += [convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
        inputs = outputs
    return nn.Sequential(*layers, nn.Conv2d(inputs, 1 + len(GLYPHS), 1))


def batches(fonts: list[tuple[Face, float]], seed: int) -> Iterator[list[torch.Tensor]]:
    """Mix the strips of many pages. Drawing takes time, so each strip is used twice."""
    dice, shares = np.random.default_rng(seed), np.array([share for _, share in fonts])
    while True:
        chosen = dice.choice(len(fonts), POOL, p=shares / shares.sum())
        pages = [examples(fonts[at][0], dice) for at in chosen]
        pool = [torch.from_numpy(np.concatenate(part)) for part in zip(*pages, strict=True)]
        for _ in range(USES):
            for rows in dice.permutation(POOL * ROWS).reshape(-1, BATCH):
                yield [part[rows] for part in pool]


def train(net: nn.Sequential, data: Iterator[list[torch.Tensor]], steps: int, rate: float) -> None:
    optimiser = torch.optim.AdamW(net.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.08)
    right = []
    for step in range(1, steps + 1):
        strips, nearness, glyphs = next(data)
        outputs = net(strips[:, None].contiguous(memory_format=torch.channels_last))[:, :, 0]
        labelled = glyphs != IGNORED
        logits = outputs.transpose(1, 2)[labelled][:, 1:]
        loss = functional.cross_entropy(logits, glyphs[labelled])
        loss += 2 * functional.binary_cross_entropy_with_logits(outputs[:, 0], nearness.float())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        right.append((logits.argmax(dim=1) == glyphs[labelled]).float().mean().item())
        if step % 500 == 0:
            seconds = time.process_time()
            print(f"step {step}: {np.mean(right[-500:]):.1%} right, {seconds:.0f} s", flush=True)


def word_filter() -> bytes:
    bits = np.zeros(8 * FILTER_BYTES, bool)
    common = [word + COMMON for word, count in frequencies().items() if count >= COMMON_COUNT]
    bits[[at for word in [*frequencies(), *common] for at in bits_of(word, len(bits))]] = True
    return np.packbits(bits, bitorder="little").tobytes()


def packed(net: nn.Sequential) -> bytes:
    """Fold each normalisation into its convolution, in the layout that `network.py` reads."""
    net.eval()
    fold = nn.utils.fuse_conv_bn_eval
    layers, numbers = [], b""
    for layer in [*(fold(net[at], net[at + 1]) for at in range(0, len(net) - 1, 3)), net[-1]]:
        weights = layer.weight.detach().permute(2, 3, 1, 0).numpy()
        values = np.concatenate([weights.ravel(), layer.bias.detach().numpy()])
        scale = float(np.abs(values).max()) / 32767
        numbers += np.round(values / scale).astype("<i2").tobytes()
        layers.append(
            dict(shape=weights.shape, stride=layer.stride, padding=layer.padding, scale=scale)  # noqa: C408
        )
    header = json.dumps({"glyphs": GLYPHS, "layers": layers}).encode()
    header += b" " * (len(header) % 2)
    return len(header).to_bytes(4, "little") + header + numbers + word_filter()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder with the fonts somewhere below it")
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--rate", type=float, default=4e-3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--state", type=Path, help="go on from this file if it exists, and save it")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    asked = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(asked.seed)
    net = network().to(memory_format=torch.channels_last)
    if asked.state and asked.state.exists():
        net.load_state_dict(torch.load(asked.state))
    if asked.steps:
        train(net, batches(faces(asked.fonts), asked.seed), asked.steps, asked.rate)
    if asked.state:
        torch.save(net.state_dict(), asked.state)
    asked.output.write_bytes(packed(net))


if __name__ == "__main__":
    main()
