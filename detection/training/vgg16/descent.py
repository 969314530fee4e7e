"""The optimisers: the paper's plain gradient descent, or Muon with AdamW, which learns more from each picture."""

import torch
from torch import Tensor, nn

from detection.training.runs import State, rate_share
from detection.training.vgg16.recipes import Recipe

_WARM_UP = 0.02  # of the whole run
_LAST_RATE = 0.1  # of the first, under exponential decay


class Descent:
    def __init__(self, model: nn.Module, recipe: Recipe) -> None:
        self._model, self._recipe = model, recipe
        everything = list(model.parameters())
        self._matrices: dict[Tensor, Tensor] = {}
        self._optimisers: list[torch.optim.Optimizer]
        if recipe.plain_descent:
            self._optimisers = [torch.optim.SGD(everything, weight_decay=recipe.weight_decay)]
            return
        # Muon takes only matrices, so it gets views of the kernels. The first and the last layers are left to AdamW.
        inner = [weights for weights in everything if weights.ndim == 4 and min(weights.shape[:2]) > 3]
        self._matrices = {kernels: _channels_last(kernels.detach()).view(len(kernels), -1) for kernels in inner}
        matrices, rest = list(self._matrices.values()), [each for each in everything if each not in self._matrices]
        self._optimisers = [
            torch.optim.Muon(matrices, weight_decay=recipe.weight_decay, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0),
        ]

    def step(self, loss: Tensor, progress: float) -> None:
        self._model.zero_grad()
        loss.backward()
        for kernels, matrix in self._matrices.items():
            matrix.grad = None if kernels.grad is None else _channels_last(kernels.grad).flatten(1)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = self._recipe.learning_rate * self._share_of_rate(progress)
            optimiser.step()

    def state(self) -> State:
        """The model's weights and the optimisers' memories."""
        tensors = {f"model/{name}": tensor for name, tensor in self._model.state_dict().items()}
        for number, optimiser in enumerate(self._optimisers):
            for index, memory in optimiser.state_dict()["state"].items():
                tensors |= {f"{number}/{index}/{name}": tensor for name, tensor in memory.items()}
        return {name: tensor.cpu().numpy() for name, tensor in tensors.items()}

    def restore(self, state: State) -> None:
        def under(prefix: str) -> dict[str, Tensor]:
            return {name.removeprefix(prefix): torch.tensor(state[name]) for name in state if name.startswith(prefix)}

        self._model.load_state_dict(under("model/"))
        for number, optimiser in enumerate(self._optimisers):
            fresh = optimiser.state_dict()
            memories = {index: under(f"{number}/{index}/") for index in fresh["param_groups"][0]["params"]}
            optimiser.load_state_dict(fresh | {"state": {index: kept for index, kept in memories.items() if kept}})

    def _share_of_rate(self, progress: float) -> float:
        if self._recipe.plain_descent:
            return _LAST_RATE**progress
        return rate_share(progress, warm_up=_WARM_UP)


def _channels_last(kernels: Tensor) -> Tensor:
    return kernels.permute(0, 2, 3, 1)
