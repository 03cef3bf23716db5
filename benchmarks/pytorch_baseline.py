"""CPU time of CAM++ and whisper-tiny in PyTorch: `PYTHON pytorch_baseline.py MODEL CLIPS.npz`.

It imports nothing of Sayso's, so that it can run in an environment of its own, with torch,
transformers and onnx. It prints a line of JSON for each clip.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import onnx
import torch  # type: ignore[import-not-found]
import transformers  # type: ignore[import-not-found]
from torch.nn import functional  # type: ignore[import-not-found]

Layer = Callable[[Any], Any]

_WHISPER = "openai/whisper-tiny"
_DENSE_LAYERS = (12, 24, 16)
_SEGMENT_FRAMES = 100


class CamPlusPlus:
    """The published architecture, with the weights of an ONNX export taken in order.

    The export folds some batch norms into convolutions, so this does a little less than the
    original module.
    """

    def __init__(self, path: str) -> None:
        graph = onnx.load(path).graph
        weights = {w.name: torch.tensor(onnx.numpy_helper.to_array(w)) for w in graph.initializer}
        for node in graph.node:
            if node.op_type == "Constant":
                value = onnx.numpy_helper.to_array(node.attribute[0].t)
                weights[node.output[0]] = torch.tensor(value)
        self._layers = [
            _layer(node, [weights[name] for name in node.input[1:]])
            for node in graph.node
            if node.op_type in ("Conv", "BatchNormalization")
        ]

    def embed(self, banks: Any) -> Any:
        layers = iter(self._layers)
        x = _front_end((banks - banks.mean(0)).T[None, None], layers)
        x = next(layers)(x.flatten(1, 2)).relu()
        for count in _DENSE_LAYERS:
            for _ in range(count):
                x = torch.cat([x, _dense_layer(x, layers)], 1)
            x = next(layers)(x).relu()
            x = next(layers)(x)
        x = x.relu()
        x = next(layers)(torch.cat([x.mean(-1), x.std(-1)], -1)[..., None])
        return next(layers)(x[..., 0])[0]


def _layer(node: Any, weights: list[Any]) -> Layer:
    given = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
    if node.op_type == "BatchNormalization":
        scale, shift, mean, variance = weights
        return lambda x: functional.batch_norm(x, mean, variance, scale, shift)
    rank = len(given["strides"])
    convolve = functional.conv1d if rank == 1 else functional.conv2d
    shape = {"stride": given["strides"], "dilation": given["dilations"]}
    return lambda x: convolve(x, *weights, padding=given["pads"][:rank], **shape)


def _front_end(x: Any, layers: Iterator[Layer]) -> Any:
    x = next(layers)(x).relu()
    for has_shortcut in (True, False, True, False):
        inner = next(layers)(x).relu()
        inner = next(layers)(inner)
        x = (inner + (next(layers)(x) if has_shortcut else x)).relu()
    return next(layers)(x).relu()


def _dense_layer(x: Any, layers: Iterator[Layer]) -> Any:
    norm, narrow, local, squeeze, excite = (next(layers) for _ in range(5))
    x = narrow(norm(x).relu()).relu()
    segments = functional.avg_pool1d(x, _SEGMENT_FRAMES, ceil_mode=True)
    nearby = segments.repeat_interleave(_SEGMENT_FRAMES, -1)[..., : x.shape[-1]]
    return local(x) * excite(squeeze(x.mean(-1, keepdim=True) + nearby).relu()).sigmoid()


def _transcribe(processor: Any, whisper: Any, samples: Any) -> str:
    features = processor(samples, sampling_rate=16_000, return_tensors="pt").input_features
    tokens = whisper.generate(features, language="en", task="transcribe")
    return str(processor.batch_decode(tokens, skip_special_tokens=True)[0])


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), 1_000 * (time.process_time() - start)


def main(model: str, clips_file: str) -> None:
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    network, clips = CamPlusPlus(model), np.load(clips_file)
    processor = transformers.WhisperProcessor.from_pretrained(_WHISPER)
    whisper = transformers.WhisperForConditionalGeneration.from_pretrained(_WHISPER)
    for place, number in enumerate([0, *range(len(clips) // 2)]):
        banks, samples = torch.tensor(clips[f"banks{number}"]), clips[f"samples{number}"]
        embedding, speaker_ms = _timed(partial(network.embed, banks))
        text, words_ms = _timed(partial(_transcribe, processor, whisper, samples))
        if place:  # The first round only warms up.
            found = {"embedding": embedding.tolist(), "text": text}
            print(json.dumps({"speaker_ms": speaker_ms, "words_ms": words_ms, **found}))


if __name__ == "__main__":
    main(*sys.argv[1:])
