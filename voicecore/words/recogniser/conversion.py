"""Turns the published wav2vec 2.0 weights into an 8-bit ONNX graph, with no PyTorch.

The graph takes `blocks`, shape (n_blocks, 64 * n + 15, 10): windows of the waveform, 5 samples
apart. It gives `letters`, shape (n_blocks * n, 32): log probabilities. The convolutions take a
block at a time, which bounds their memory. Time is their first axis, so that each is a matrix
product and can be quantised like the rest.
"""

import json
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper

from voicecore.words.recogniser import GRAPH_FILE, WEIGHTS_FILE

Weights = NDArray[np.float32]

_ONNX_RUNTIME = "com.microsoft"
_N_CONVOLUTIONS, _N_LAYERS, _N_HEADS, _POSITION_GROUPS = 7, 12, 12, 16
_EPSILON, _TINY = 1e-5, np.float32(1e-12)
_LARGEST_WEIGHT = 63  # Processors without VNNI overflow on pairs of full 8-bit products.
_FIRST = "feature_extractor.conv_layers.0"
_END = 2**62


def convert(safetensors: Path, folder: Path) -> None:
    """Write the graph and its weights into `folder`. Both are reproducible."""
    graph = _Graph(safetensors)
    hidden = _convolutions(graph, "blocks")
    hidden = graph.normalise(hidden, "feature_projection.layer_norm")
    hidden = graph.dense(hidden, "feature_projection.projection")
    hidden = graph.add("Unsqueeze", hidden, [0])
    hidden = graph.add("Add", hidden, _positions(graph, hidden))
    hidden = graph.normalise(hidden, "encoder.layer_norm")
    for number in range(_N_LAYERS):
        hidden = _transformer_layer(graph, hidden, f"encoder.layers.{number}")
    logits = graph.add("MatMul", graph.add("Squeeze", hidden, [0]), graph.read("lm_head.weight").T)
    graph.save(graph.add("Add", logits, graph.read("lm_head.bias")), folder)


class _Graph:
    def __init__(self, safetensors: Path) -> None:
        self._source = safetensors
        with safetensors.open("rb") as file:
            header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._start = file.tell()
        self._tensors = {name.removeprefix("wav2vec2."): entry for name, entry in header.items()}
        self._model = helper.make_model(
            helper.make_graph([], "wav2vec2", [], []),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(_ONNX_RUNTIME, 1)],
            ir_version=9,
        )
        self._graph = self._model.graph
        self._names = (f"t{number}" for number in count())

    def read(self, name: str) -> Weights:
        entry = self._tensors[name]
        first, last = entry["data_offsets"]
        values = np.fromfile(self._source, "<f4", (last - first) // 4, offset=self._start + first)
        return values.reshape(entry["shape"])

    def add(self, operator: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        """Inputs are earlier outputs, by name, or constants. Return the new output's name."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = next(self._names)
        self._graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def for_each(self, items: str, build: Callable[[str], str]) -> str:
        """Apply what `build` adds to each of the items in turn, and stack the results."""
        outer, item = self._graph, next(self._names)
        body = self._graph = helper.make_graph([], "body", [_floats(item)], [])
        body.output.append(_floats(build(item)))
        self._graph = outer
        return self.add("Scan", items, body=body, num_scan_inputs=1)

    def product(self, rows: str, weights: Weights) -> str:
        """weights: shape (n_outputs, n_inputs).

        Each output and each row gets a scale of its own. With one scale for all the rows, the
        quiet ones round to nothing, and a fifth of the letters change.
        """
        scales = np.maximum(np.abs(weights).max(axis=1), _TINY) / _LARGEST_WEIGHT
        steps = np.rint(weights / scales[:, None]).astype(np.int8).T
        peaks = self.add("Max", self.add("ReduceMax", self.add("Abs", rows), [-1]), _TINY)
        level = self.add("Div", rows, peaks)
        result = self.add("DynamicQuantizeMatMul", level, steps, scales, domain=_ONNX_RUNTIME)
        return self.add("Mul", result, peaks)

    def dense(self, rows: str, name: str) -> str:
        product = self.product(rows, self.read(f"{name}.weight"))
        return self.add("Add", product, self.read(f"{name}.bias"))

    def normalise(self, rows: str, name: str) -> str:
        gain, bias = self.read(f"{name}.weight"), self.read(f"{name}.bias")
        return self.add("LayerNormalization", rows, gain, bias, epsilon=_EPSILON)

    def save(self, logits: str, folder: Path) -> None:
        graph = self._graph
        graph.node.append(helper.make_node("LogSoftmax", [logits], ["letters"]))
        graph.input.append(_floats("blocks", "n_blocks", "n_windows", 10))
        graph.output.append(_floats("letters", "n_steps", 32))
        # Weights in a file of their own are mapped, and never held twice while they load.
        onnx.save(
            self._model, folder / GRAPH_FILE, save_as_external_data=True, location=WEIGHTS_FILE
        )

    def _constant(self, values: ArrayLike) -> str:
        name = next(self._names)
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(values), name))
        return name


def _floats(name: str, *shape: str | int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape or None)


def _convolutions(graph: _Graph, blocks: str) -> str:
    filters = _first_filters(graph, graph.add("Reshape", blocks, [-1, 10]))
    bias = graph.read(f"{_FIRST}.layer_norm.bias")

    def convolve(block: str) -> str:
        hidden = graph.add("Gelu", graph.add("Gemm", block, filters, bias))
        for number in range(1, _N_CONVOLUTIONS):
            hidden = _halving_convolution(graph, hidden, number)
        return hidden

    return graph.add("Reshape", graph.for_each(blocks, convolve), [-1, len(bias)])


def _first_filters(graph: _Graph, windows: str) -> str:
    """Each channel is normalised over time. The input has no mean, so that only scales a filter."""
    filters = graph.read(f"{_FIRST}.conv.weight")[:, 0].T
    scatter = graph.add("MatMul", graph.add("Transpose", windows), windows)
    n_windows = graph.add("Cast", graph.add("Shape", windows, end=1), to=onnx.TensorProto.FLOAT)
    spread = graph.add("MatMul", graph.add("Div", scatter, n_windows), filters)
    variances = graph.add("Abs", graph.add("ReduceSum", graph.add("Mul", spread, filters), [0]))
    deviations = graph.add("Sqrt", graph.add("Add", variances, np.float32(_EPSILON)))
    return graph.add("Div", filters * graph.read(f"{_FIRST}.layer_norm.weight"), deviations)


def _halving_convolution(graph: _Graph, hidden: str, number: int) -> str:
    filters = graph.read(f"feature_extractor.conv_layers.{number}.conv.weight")
    width = filters.shape[2]
    taps = [
        graph.add("Slice", hidden, [tap], [tap + 1 - width or _END], [0], [2])
        for tap in range(width)
    ]
    weights = filters.transpose(0, 2, 1).reshape(len(filters), -1)
    return graph.add("Gelu", graph.product(graph.add("Concat", *taps, axis=1), weights))


def _positions(graph: _Graph, hidden: str) -> str:
    name = "encoder.pos_conv_embed.conv"
    directions = graph.read(f"{name}.weight_v").astype(np.float64)
    lengths = np.sqrt(np.square(directions).sum(axis=(0, 1), keepdims=True))
    filters = (directions / lengths * graph.read(f"{name}.weight_g")).astype(np.float32)
    half = filters.shape[2] // 2
    channels = graph.add("Transpose", hidden, perm=[0, 2, 1])
    bias = graph.read(f"{name}.bias")
    mixed = graph.add(
        "Conv", channels, filters, bias, group=_POSITION_GROUPS, pads=[half, half - 1]
    )
    return graph.add("Gelu", graph.add("Transpose", mixed, perm=[0, 2, 1]))


def _transformer_layer(graph: _Graph, hidden: str, name: str) -> str:
    views = [graph.dense(hidden, f"{name}.attention.{view}_proj") for view in "qkv"]
    attended = graph.add("MultiHeadAttention", *views, num_heads=_N_HEADS, domain=_ONNX_RUNTIME)
    hidden = graph.add("Add", hidden, graph.dense(attended, f"{name}.attention.out_proj"))
    hidden = graph.normalise(hidden, f"{name}.layer_norm")
    wide = graph.add("Gelu", graph.dense(hidden, f"{name}.feed_forward.intermediate_dense"))
    hidden = graph.add("Add", hidden, graph.dense(wide, f"{name}.feed_forward.output_dense"))
    return graph.normalise(hidden, f"{name}.final_layer_norm")
