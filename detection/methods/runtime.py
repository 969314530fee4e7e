"""What the deep methods share. The device "cpu" means ONNX Runtime; any other, even "cpu:0", means torch."""

from pathlib import Path

import onnxruntime


def open_session(weights: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it would keep a plan for every shape of tile
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # tracing needs the cores next
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
