"""The network that reads a strip of text, and the file that holds it.

`glyphs.bin` is four bytes of length, a JSON header of that length, each layer's weights and biases
as 16-bit integers, and last the bits of the word filter.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ludometry.hacking.screen.pixels import Floats, smoothed

HEIGHT = 24  # A strip's pixels from top to bottom.
CAPITAL = 13  # The height of a capital in a strip.
PITCH = 12  # A character's width in a strip.
STEP = 4  # The network answers at every fourth pixel.


@dataclass(frozen=True)
class Layer:
    """A convolution. `weights` are by row, column, input and output."""

    weights: Floats
    biases: Floats
    stride: tuple[int, int]
    padding: tuple[int, int]


@dataclass(frozen=True)
class Model:
    glyphs: str
    layers: tuple[Layer, ...]
    word_filter: bytes


@dataclass(frozen=True)
class Answers:
    """By strip and step: the chance of a character's centre, and the logit of each glyph."""

    centres: Floats
    logits: Floats


@cache
def model() -> Model:
    data = files(__package__).joinpath("glyphs.bin").read_bytes()
    at = 4 + int.from_bytes(data[:4], "little")
    header, layers = json.loads(data[4:at]), []
    for layer in header["layers"]:
        outputs = layer["shape"][-1]
        count = int(np.prod(layer["shape"])) + outputs
        numbers = (np.frombuffer(data, "<i2", count, at) * layer["scale"]).astype(np.float32)
        weights = numbers[:-outputs].reshape(layer["shape"])
        layers.append(Layer(weights, numbers[-outputs:], layer["stride"], layer["padding"]))
        at += 2 * count
    return Model(header["glyphs"], tuple(layers), data[at:])


def levelled(strips: Floats, contrast: float) -> Floats:
    """Take away glare and shade. `contrast` is that of text, so that blank glass stays blank."""
    centred = strips - smoothed(strips.mean(axis=1), PITCH)[:, None]
    variance = smoothed((centred**2).mean(axis=1), PITCH)[:, None]
    return np.asarray(centred / np.sqrt(variance + (0.3 * contrast) ** 2 + 1e-6))


def answers(strips: Floats) -> Answers:
    """Run the network along levelled strips."""
    features = strips[..., None].astype(np.float32)
    *hidden, last = model().layers
    for layer in hidden:
        features = np.maximum(_convolved(features, layer), 0)
    outputs = _convolved(features, last)[:, 0].astype(float)
    return Answers(0.5 + 0.5 * np.tanh(outputs[..., 0] / 2), outputs[..., 1:])


def _convolved(inputs: Floats, layer: Layer) -> Floats:
    (down, across), (above, beside) = layer.stride, layer.padding
    padded = np.pad(inputs, ((0, 0), (above, above), (beside, beside), (0, 0)))
    windows = sliding_window_view(padded, layer.weights.shape[:2], axis=(1, 2))
    windows = windows[:, ::down, ::across].transpose(0, 1, 2, 4, 5, 3)
    return np.asarray(np.tensordot(windows, layer.weights, 3) + layer.biases)


def chances_of(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


def chance_of(chances: Floats, glyphs: str) -> Floats:
    """Add up the chances of these glyphs."""
    return np.asarray(chances[..., [model().glyphs.index(each) for each in glyphs]].sum(axis=-1))
