"""What the deep methods share. The device "cpu" means ONNX Runtime; any other, even "cpu:0", means torch."""

from pathlib import Path

import numpy as np
import onnxruntime

from detection.results import Pixels


def open_session(weights: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it would keep a plan for every shape of tile
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # tracing needs the cores next
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


def require_rgb(image: Pixels) -> None:
    if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8 or not image.size:
        raise ValueError(f"expected (h, w, 3) RGB bytes, not {image.dtype} of shape {image.shape}")
