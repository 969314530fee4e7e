"""Whether this machine can run the deep methods on a GPU. `networks/batches.py` runs them there."""

from functools import cache


@cache
def device_name() -> str | None:
    """The GPU's name, or None without torch or CUDA. It starts CUDA, so call it after forking and not before."""
    try:
        import torch

        return torch.cuda.get_device_name() if torch.cuda.is_available() else None
    except (ImportError, OSError, RuntimeError):  # no torch, a library of it missing, or a driver that fails
        return None
