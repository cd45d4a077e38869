"""Varies a batch of stored examples, and scores a network on it."""

import random

import torch
from torch import Tensor
from torch.nn import functional

from .networks import SAME_KIND_DISTANCE, CellReader, Finder, squared_distances
from .synth.sheet import Content


def _turned(pixels: Tensor, targets: Tensor, signed: tuple[int, int], transposed: list[int]) -> tuple[Tensor, Tensor]:
    """Mirrors and transposes. `signed` are the planes that point along x and y; `transposed` reorders the planes."""
    for axis, plane, share in ((2, signed[0], 0.5), (1, signed[1], 0.2)):
        if random.random() < share:
            pixels, targets = pixels.flip(axis), targets.flip(axis)
            targets[..., plane] *= -1
    if random.random() < 0.3:
        pixels, targets = pixels.transpose(1, 2), targets.transpose(1, 2)[..., transposed]
    return pixels, targets


def turn_for_finder(pixels: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    return _turned(pixels, targets, (2, 4), [0, 3, 4, 1, 2, 6, 5, 7, 8, 9])


def turn_for_cells(pixels: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    return _turned(pixels, targets, (4, 5), [0, 1, 2, 3, 5, 4])


def _recoloured(pixels: Tensor) -> Tensor:
    """From 0 to 1, with a slightly different tint, saturation and brightness for each picture."""
    tint, swapped, saturation, gain = torch.rand(4, len(pixels), 1, 1, device=pixels.device)
    mix = torch.eye(3, device=pixels.device) + 0.045 * tint * torch.randn(len(pixels), 3, 3, device=pixels.device)
    mix = torch.where(swapped < 0.06, mix.flip(1), mix)  # red for blue
    mix = torch.lerp(mix.mean(2, True).expand_as(mix), mix, 0.8 + 0.5 * saturation) * (0.8 + 0.35 * gain) / 255
    return (pixels.flatten(1, 2).bfloat16() @ mix.bfloat16()).view(pixels.shape).clamp_(0, 1).permute(0, 3, 1, 2)


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 1e-3)


def finder_losses(network: Finder, pixels: Tensor, targets: Tensor) -> Tensor:
    pixels, targets = _recoloured(pixels), targets.float()
    with torch.autocast(pixels.device.type, torch.bfloat16):
        said = network(pixels)
    blame, geometry, phased = targets[..., 7:].unbind(-1)
    # A small board is few pixels, and no less worth finding.
    weight = (300 / (geometry.gt(0).sum((1, 2), True) + 10)).sqrt()
    blame = blame * torch.where(geometry > 0, weight.clamp_min(1), 1)
    board = functional.binary_cross_entropy_with_logits(said[..., 0], targets[..., 0], reduction="none")
    phase = (said[..., 1:5] - targets[..., 1:5]).square().sum(-1).add(0.02).sqrt()
    pitch = (said[..., 5:7] - targets[..., 5:7]).abs().sum(-1)
    return torch.stack([2 * _mean(board, blame), _mean(phase, phased * weight), 2 * _mean(pitch, geometry * weight)])


def cell_losses(network: CellReader, pixels: Tensor, targets: Tensor) -> Tensor:
    pixels, targets = _recoloured(pixels), targets.float()
    with torch.autocast(pixels.device.type, torch.bfloat16):
        said, kind, look, keys = network(pixels, targets[..., 0].contiguous())
    targets = targets.flatten(1, 2)
    window, content, kinds, on_board = targets[..., :4].unbind(-1)
    classes = len(Content)
    wrong_content = functional.cross_entropy(said[..., :classes].mT, content.long().clamp_min(0), reduction="none")
    wrong_board = functional.binary_cross_entropy_with_logits(said[..., classes], on_board, reduction="none")
    wrong_centre = (said[..., classes + 1 :] - targets[..., 4:]).abs().sum(-1)

    same = (kinds[:, :, None] == kinds[:, None]).float()
    judged = (kinds >= 0) * torch.where(content == Content.LOCKED, 0.4, 1)
    weights = judged[:, :, None] * judged[:, None]

    def grouping(distance: Tensor) -> Tensor:
        wrong = functional.binary_cross_entropy_with_logits(SAME_KIND_DISTANCE - distance, same, reduction="none")
        # The odds are capped by a distance of zero, so twins are also drawn together outright.
        return _mean(wrong + 0.002 * same * distance, weights)

    return torch.stack(
        [
            3 * _mean(wrong_content, content >= 0),
            0.5 * _mean(wrong_board, window),
            _mean(wrong_centre, (content == Content.PIECE) * on_board),
            6 * grouping(squared_distances(kind)),
            grouping(squared_distances(look)),
            0.1 * sum(grouping(distance) for distance in keys),
        ]
    )
