"""Opens an ONNX export of CAM++ as the network that its makers trained."""

from pathlib import Path

import onnxruntime

from voicecore.errors import ModelUnavailableError
from voicecore.inference import open_session

# Field numbers in onnx.proto. Importing `onnx` to change one word would cost a worker 15 MB.
_GRAPH, _NODE, _OPERATOR = 7, 1, 4
_VARINT, _DELIMITED, _FIXED_SIZES = 0, 2, {1: 8, 5: 4}


def open_network(weights: Path) -> tuple[onnxruntime.InferenceSession, bool]:
    """Return a one-thread session, and whether the file ended in a ReLU that was cut off.

    3D-Speaker's network ends in a batch norm. Some exports add a ReLU, which throws half of each
    embedding away. Without it, every export of these weights gives the same voiceprints.
    """
    if not weights.is_file():
        raise ModelUnavailableError(f"The speaker model {weights} does not exist.")
    try:
        graph, rectified = _without_last_relu(weights)
        return open_session(graph), rectified
    except Exception as error:  # ONNX Runtime's errors share no other base.
        raise ModelUnavailableError(f"The speaker model {weights} is not ONNX.") from error


def _without_last_relu(weights: Path) -> tuple[bytes, bool]:
    content = bytearray(weights.read_bytes())
    operator = memoryview(content)
    for number in (_GRAPH, _NODE, _OPERATOR):  # Nodes stand in the order in which they run.
        operator = _last_field(operator, number)
    if rectified := bytes(operator) == b"Relu":
        operator[:] = b"Mean"  # Of one input, so the identity, and with a name just as long.
    return bytes(content), rectified


def _last_field(message: memoryview, number: int) -> memoryview:
    """Return the content of a protocol buffer's last field with this number."""
    fields = {}
    while message:
        key, message = _varint(message)
        if key & 7 == _VARINT:
            _, message = _varint(message)
            continue
        size, rest = _varint(message) if key & 7 == _DELIMITED else (_FIXED_SIZES[key & 7], message)
        fields[key >> 3], message = rest[:size], rest[size:]
    return fields[number]


def _varint(data: memoryview) -> tuple[int, memoryview]:
    size = 1 + next(place for place, byte in enumerate(data[:10]) if byte < 128)
    return sum((byte & 127) << 7 * place for place, byte in enumerate(data[:size])), data[size:]
