"""How every network is opened on ONNX Runtime: one thread, and no memory held between runs."""

from pathlib import Path

import onnxruntime


def open_session(graph: Path | bytes) -> onnxruntime.InferenceSession:
    """Raises ONNX Runtime's own errors, which share no base but Exception."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # Its errors reach the caller as exceptions.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # They only ever grow.
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    session.disable_fallback()
    session._model_bytes = None  # A whole copy, kept only to start again on another provider.
    return session
