"""The Muon optimiser (Jordan and others, 2024), which fits small networks in far fewer steps than Adam alone."""

import torch
from torch import Tensor, nn

MOMENTUM = 0.93
DECAY = 0.03


def _orthogonal(matrix: Tensor) -> Tensor:
    """The matrix with its singular values brought near to 1, by Newton-Schulz steps."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix.T if tall else matrix) / (matrix.norm() + 1e-7)
    x = x.bfloat16()
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if tall else x


class Muon:
    """Muon for hidden matrices, and AdamW for the rest. `rate` is a tensor, so that a CUDA graph can follow it."""

    def __init__(self, network: nn.Module, rate: Tensor) -> None:
        named = dict(network.named_parameters())
        hidden = {name for name, weight in named.items() if weight.ndim > 1 and not name.startswith("head")}
        self.rate = rate
        self.momenta = {weight: torch.zeros_like(weight) for name, weight in named.items() if name in hidden}
        rest = [weight for name, weight in named.items() if name not in hidden]
        self.adam = torch.optim.AdamW(rest, rate, (0.9, 0.98), weight_decay=0, fused=True, capturable=rate.is_cuda)

    @torch.no_grad()
    def step(self) -> None:
        self.adam.step()
        for weight, momentum in self.momenta.items():
            momentum.lerp_(weight.grad, 1 - MOMENTUM)
            update = _orthogonal(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
            size = 0.2 * max(update.shape) ** 0.5  # that of a typical AdamW update, so that one rate serves both
            weight.sub_(self.rate * torch.add(DECAY * weight, update.reshape(weight.shape), alpha=size))
