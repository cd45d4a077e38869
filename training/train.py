"""Trains both networks, on a CUDA GPU where there is one, while the other CPU cores draw new examples."""

import argparse
import os
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader, IterableDataset

from . import samples
from .losses import cell_losses, finder_losses, turn_for_cells, turn_for_finder
from .muon import Muon
from .networks import CellReader, Conv, Finder
from .synth.paint import Dice, load_sets

ART = ("fluent", "noto", "twemoji")  # "emojione" is held out, for `held_out.py`
CHUNK = 64  # sheets that a worker hands over at a time
FINDER = 0  # the finder's shelf; the cell network's are named by their window side
# For each shelf: the examples that it holds (about 50 GB in all), and how many make a batch.
SHELVES = {
    FINDER: (70_000, 64),
    8: (20_000, 160),
    10: (45_000, 128),
    11: (40_000, 112),
    14: (25_000, 64),
    24: (4_000, 16),
}
GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if GPU else "cpu")
SMALLER = 1 if GPU else 8  # a CPU takes smaller shelves and batches
ROUNDS_A_CHUNK = 1 if GPU else 5  # and shares its cores with the drawing, so it asks for less

Chunk = dict[int, tuple[Tensor, Tensor]]


class Sheets(IterableDataset[Chunk]):
    def __init__(self, art: Path, seed: int) -> None:
        self.sets, self.seed = load_sets(art, ART), seed

    def __iter__(self) -> Iterator[Chunk]:
        cv2.setNumThreads(1)
        dice = Dice(self.seed * 1000 + torch.utils.data.get_worker_info().id, self.sets)
        while True:
            made = defaultdict(list)
            for index in range(CHUNK):
                sheet = samples.sheet(dice)
                example = samples.cell_example(sheet)
                made[len(example["targets"])].append(example)
                if index % 4 == 0:  # the finder needs fewer
                    made[FINDER].append(samples.finder_example(sheet))
            yield {
                shelf: (
                    torch.from_numpy(np.stack([e["pixels"] for e in examples])),
                    torch.from_numpy(np.stack([e["targets"] for e in examples])),
                )
                for shelf, examples in made.items()
            }


class Shelf:
    """The latest examples of one shape."""

    def __init__(self, capacity: int, first: tuple[Tensor, Tensor]) -> None:
        self.parts = [part.new_empty(capacity, *part.shape[1:], device=DEVICE) for part in first]
        self.capacity, self.seen = capacity, 0

    def add(self, examples: tuple[Tensor, Tensor]) -> None:
        places = torch.arange(self.seen, self.seen + len(examples[0]), device=DEVICE) % self.capacity
        for part, new in zip(self.parts, examples, strict=True):
            part[places] = new.to(DEVICE)
        self.seen += len(places.cpu())  # which waits for the copies

    def draw(self, count: int) -> list[Tensor]:
        chosen = torch.randint(min(self.seen, self.capacity), (count,), device=DEVICE)
        return [part[chosen] for part in self.parts]


class Step:
    """One update from one shelf. On a GPU it is a recorded graph: networks this small otherwise wait on Python."""

    def __init__(self, shelf: Shelf, batch: int, network: nn.Module, optimiser: Muon) -> None:
        self.shelf, self.network, self.optimiser, self.inputs = shelf, network, optimiser, shelf.draw(batch)
        self.score: Callable[..., Tensor]
        self.turn, self.score = (
            (turn_for_finder, finder_losses) if isinstance(network, Finder) else (turn_for_cells, cell_losses)
        )
        if GPU:
            self._update()
            self._update()
            self.graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self.graph, stream=torch.cuda.current_stream()):
                self._update()

    def _update(self) -> None:
        self.network.zero_grad()
        losses = self.score(self.network, *self.inputs)
        losses.sum().backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimiser.step()
        self.losses = losses.detach()

    def run(self) -> Tensor:
        for kept, new in zip(self.inputs, self.turn(*self.shelf.draw(len(self.inputs[0]))), strict=True):
            kept.copy_(new)
        if GPU:
            self.graph.replay()
        else:
            self._update()
        return self.losses.clone()


def export(network: nn.Module, path: Path) -> None:
    """Each layer as half floats, laid out [height, width, inputs, outputs], with its norm folded in."""
    tensors, folded = {}, set()
    for name, layer in network.eval().named_modules():
        if isinstance(layer, Conv):
            folded.add(layer.conv)
            layer = nn.utils.fuse_conv_bn_eval(layer.conv, layer.norm)
        if isinstance(layer, nn.Conv2d | nn.Linear) and layer not in folded:
            weight = layer.weight if layer.weight.ndim == 4 else layer.weight[..., None, None]
            tensors[f"{name}.weight"], tensors[f"{name}.bias"] = weight.permute(2, 3, 1, 0), layer.bias
    save_file({name: tensor.detach().half().cpu().contiguous() for name, tensor in tensors.items()}, path)


def _save(networks: nn.ModuleDict, out: Path) -> None:
    torch.save(networks.state_dict(), out / "checkpoint.pt")
    for name, network in networks.items():
        export(network, out / f"{name}.safetensors")


def _stock(shelves: dict[int, Shelf], chunks: Iterator[Chunk], stream: torch.cuda.Stream | None) -> None:
    with torch.cuda.stream(stream):
        for name, examples in next(chunks).items():
            if name not in shelves:
                shelves[name] = Shelf(SHELVES[name][0] // SMALLER, examples)
            shelves[name].add(examples)


def train(networks: nn.ModuleDict, chunks: Iterator[Chunk], out: Path, seconds: float, top_rate: float) -> None:
    shelves: dict[int, Shelf] = {}
    while len(shelves) < len(SHELVES) or shelves[FINDER].seen < 800 // SMALLER:
        _stock(shelves, chunks, None)
    rate = torch.zeros((), device=DEVICE)
    optimisers = {name: Muon(network, rate) for name, network in networks.items()}
    steps = {}
    for shelf, (_, batch) in SHELVES.items():
        name = "finder" if shelf == FINDER else "cells"
        steps[shelf] = Step(shelves[shelf], batch // SMALLER, networks[name], optimisers[name])

    stocker, stream = ThreadPoolExecutor(1), torch.cuda.Stream() if GPU else None
    stocking = stocker.submit(_stock, shelves, chunks, stream)
    averaged = AveragedModel(networks, multi_avg_fn=get_ema_multi_avg_fn(1 - ROUNDS_A_CHUNK / 200), use_buffers=True)
    start = reported = time.monotonic()
    history: dict[bool, list[Tensor]] = defaultdict(list)
    while (progress := (time.monotonic() - start) / seconds) < 1:
        rate.fill_(top_rate * min(progress * 100, 1.02 - progress))
        sides, weights = samples.WINDOW_SIDES, [shelves[side].seen for side in samples.WINDOW_SIDES]
        for _ in range(ROUNDS_A_CHUNK):
            for shelf in (FINDER, *random.choices(sides, weights, k=4)):
                history[shelf == FINDER].append(steps[shelf].run())
        averaged.update_parameters(networks)
        if not history[False][-1].isfinite().all():
            raise RuntimeError("training diverged: try a lower --rate")
        if stocking.done():
            stocking.result()
            stocking = stocker.submit(_stock, shelves, chunks, stream)
        if time.monotonic() > reported + seconds / 25:
            means = [torch.stack(losses).mean(0).cpu().numpy().round(3) for losses in history.values()]
            print(f"{progress:.0%} {len(history[False])} steps, {4 * shelves[FINDER].seen} sheets:", *means, flush=True)
            _save(averaged.module, out)
            reported, history = time.monotonic(), defaultdict(list)
    stocker.shutdown()
    _save(averaged.module, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("art", type=Path, help="the folder that fetch_art.py filled")
    parser.add_argument("out", type=Path, help="gets finder.safetensors, cells.safetensors and checkpoint.pt")
    parser.add_argument("--resume", type=Path, help="a checkpoint to go on from")
    parser.add_argument("--seconds", type=float, default=1200)
    parser.add_argument("--rate", type=float, default=3e-3)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    workers = max(1, len(os.sched_getaffinity(0)) - 1)
    chunks = iter(DataLoader(Sheets(options.art, options.seed), batch_size=None, num_workers=workers, in_order=False))
    torch.manual_seed(options.seed)
    torch.set_num_threads(1)
    torch.set_float32_matmul_precision("high")
    torch.backends.cudnn.benchmark = True
    networks = nn.ModuleDict({"finder": Finder(), "cells": CellReader()}).to(DEVICE, memory_format=torch.channels_last)
    if options.resume:
        networks.load_state_dict(torch.load(options.resume, DEVICE))
    if GPU:
        torch.cuda.synchronize()
        torch.cuda.set_stream(torch.cuda.Stream())  # graphs cannot be recorded on the default stream
    train(networks, chunks, options.out, options.seconds, options.rate)


if __name__ == "__main__":
    main()
