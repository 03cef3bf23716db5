"""Opens an ONNX export of CAM++ as the network that its makers trained."""

from pathlib import Path

import onnx
import onnxruntime

from voicecore.errors import ModelUnavailableError


def open_network(weights: Path) -> tuple[onnxruntime.InferenceSession, bool]:
    """Return a one-thread session, and whether the file ended in a ReLU that was cut off.

    3D-Speaker's network ends in a batch norm. Some exports add a ReLU, which throws half of each
    embedding away. Without it, every export of these weights gives the same voiceprints.
    """
    if not weights.is_file():
        raise ModelUnavailableError(f"The speaker model {weights} does not exist.")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # Its plan for each length of input only costs memory.
    options.log_severity_level = 4  # Its errors reach the caller as exceptions.
    try:
        graph, rectified = _without_last_relu(weights)
        session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    except Exception as error:  # The errors of ONNX and its runtime share no other base.
        raise ModelUnavailableError(f"The speaker model {weights} is not ONNX.") from error
    session.disable_fallback()
    session._model_bytes = None  # 28 MB, kept only to start again on another provider.
    return session, rectified


def _without_last_relu(weights: Path) -> tuple[bytes, bool]:
    model = onnx.load_model_from_string(weights.read_bytes())
    last = next(node for node in model.graph.node if model.graph.output[0].name in node.output)
    if rectified := last.op_type == "Relu":
        last.op_type = "Identity"
    return model.SerializeToString(), rectified
