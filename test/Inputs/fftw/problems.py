"""Random problems, as the arguments of each of FFTW's planners."""

import math
from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np
from libraries import BACKWARD, FORWARD, REDFT00, ints

FAMILIES = ["dft", "dft_r2c", "dft_c2r", "r2r"]
INTERFACES = ["fixed rank", "basic", "many", "guru", "guru64"]


@dataclass
class Side:
    """The input or the output. Strides count elements, and `starts` reals in the memory."""

    counts: list[int]
    is_complex: bool
    split: bool
    strides: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)

    def offsets(self):
        """Of every real in one array, from its start."""
        width = 2 if self.is_complex and not self.split else 1
        offsets = np.arange(width)
        for count, stride in zip(self.counts, self.strides, strict=True):
            offsets = np.add.outer(offsets, np.arange(count) * stride * width).ravel()
        return offsets

    def indices(self):
        return np.add.outer(self.starts, self.offsets()).ravel()

    def arrays(self, memory):
        return [memory[start:] for start in self.starts]


def random_sizes(random, rank, limit):
    sizes = []
    for left in range(rank, 0, -1):
        most = max(2, (limit / math.prod(sizes)) ** (1 / left) * random.uniform(0.5, 2))
        n = random.randint(1, int(most))
        sizes.append(random.choice([n, n, int(most), 1 << (n.bit_length() - 1)]))
    random.shuffle(sizes)
    return sizes


def scattered(random, counts, may_overlap):
    """Strides in any order and direction, with gaps."""
    order = list(reversed(range(len(counts))))
    if random.random() < 0.5:
        random.shuffle(order)
    strides, step = [0] * len(counts), random.choice([1, 1, 1, 2, 3])
    for i in order:
        strides[i] = -step if random.random() < 0.15 else step
        step = step * max(counts[i], 1) + random.choice([0, 0, 0, 1, 3])
    if counts and may_overlap and random.random() < 0.15:
        strides[random.randrange(len(counts))] = random.choice([0, 1])
    return strides


class Problem:
    """Its dimensions are the batches, and then the transformed ones."""

    def __init__(self, random, family, interface, limit):
        self.family, self.interface = family, interface
        guru = interface.startswith("guru")
        self.split = guru and family != "r2r" and random.random() < 0.3
        self.in_place = random.random() < 0.5
        self.rank = random.choice([1, 2, 3] if interface == "fixed rank" else [0, 1, 1, 2, 2, 3, 5])
        self.batch_rank = random.choice([0, 1, 1, 2, 3, 4]) if guru else int(interface == "many")
        self.sizes = random_sizes(random, self.batch_rank + self.rank, limit)
        if self.batch_rank and random.random() < 0.02:
            self.sizes[0] = 0
        self.sign = FORWARD if self.split else random.choice([FORWARD, BACKWARD])
        self.kinds = [
            random.choice([kind for kind in range(11) if n > 1 or kind != REDFT00])
            for n in self.sizes[self.batch_rank :]
        ]
        self.input = self.make_side(family in ("dft", "dft_c2r"))
        self.output = self.make_side(family in ("dft", "dft_r2c"))
        if guru:
            self.scatter(random)
        else:
            self.embed(random)
        self.place(random)

    def __repr__(self):
        return repr(vars(self))

    @property
    def is_mixed(self):
        return self.family in ("dft_r2c", "dft_c2r")

    def make_side(self, is_complex):
        counts = list(self.sizes)
        if is_complex and self.is_mixed and self.rank:
            counts[-1] = counts[-1] // 2 + 1
        return Side(counts, is_complex, self.split and is_complex)

    def scatter(self, random):
        first, second = self.input, self.output
        first.strides = scattered(random, first.counts, may_overlap=not self.in_place)
        second.strides = scattered(random, second.counts, may_overlap=False)
        if not self.in_place or random.random() < 0.25:
            return
        if self.is_mixed and not self.split:
            # Each row of reals lies within its row of complex numbers.
            whole, real = (first, second) if first.is_complex else (second, first)
            real.strides = [2 * stride for stride in whole.strides]
            if self.rank and random.random() < 0.9:
                real.strides[-1] //= 2
            if len(set(real.offsets())) < math.prod(real.counts):
                self.scatter(random)
        elif not self.is_mixed:
            second.strides = list(first.strides)
            if random.random() < 0.3 and self.rank:
                # The rows keep their places but for their direction.
                second.strides[-1] *= -1

    def embed(self, random):
        """Row-major layouts. Those of the basic interface are the defaults."""
        many = self.interface == "many"
        self.layouts = []
        for side in self.input, self.output:
            room = side.counts[self.batch_rank :]
            if self.in_place and self.is_mixed and self.rank and not side.is_complex:
                room[-1] = 2 * (room[-1] // 2 + 1)
            embedding, stride = None, 1
            if many and random.random() < 0.5:
                embedding = room = [n + random.choice([0, 0, 1, 2]) for n in room]
            if many:
                stride = random.choice([1, 1, 1, 2, -1])
            distance = abs(stride) * math.prod(room) + random.choice([0, 0, 1])
            if many and random.random() < 0.3:
                stride, distance = max(1, self.sizes[0]), 1
            side.strides = [distance] * many
            side.strides += [stride * math.prod(room[i + 1 :]) for i in range(self.rank)]
            self.layouts.append((ints(embedding), stride, distance))
        if self.in_place and not self.is_mixed and random.random() < 0.7:
            self.layouts[1], self.output.strides = self.layouts[0], self.input.strides

    def place(self, random):
        """Puts the arrays into one memory, with margins and at any alignment."""
        self.length = 0
        shared = [self.input, self.output]
        for sides in [shared] if self.in_place else [[self.input], [self.output]]:
            offsets = np.concatenate([[0], *(side.offsets() for side in sides)])
            for part in range(2):
                start = self.length + 16 + random.choice([0, 0, 1, 2, 3]) - int(offsets.min())
                self.length = start + int(offsets.max()) + 17
                for side in sides:
                    side.starts += [start] * (part == 0 or side.split)

    def dense(self):
        """The same transform in row-major arrays, of which each has a memory of its own."""
        copy = deepcopy(self)
        half = math.prod(self.sizes)
        copy.length = 2 * half
        for side in copy.input, copy.output:
            side.strides = [math.prod(side.counts[i + 1 :]) for i in range(len(side.counts))]
            side.starts = [0, half][: len(side.starts)]
        return copy

    def plan(self, library, source, target, flags, interface=None):
        """Plans from the input in one memory to the output in another, or in the same."""
        interface = interface or self.interface
        inputs, outputs = self.input.arrays(source), self.output.arrays(target)
        name, sizes = self.family, self.sizes[self.batch_rank :]
        tail = {"dft": [self.sign] * (not self.split), "r2r": [ints(self.kinds)]}.get(name, [])
        if interface == "fixed rank":
            name, head = f"{name}_{self.rank}d", [*sizes, *inputs, *outputs]
            tail = self.kinds if self.family == "r2r" else tail
        elif interface == "basic":
            head = [self.rank, ints(sizes), *inputs, *outputs]
        elif interface == "many":
            name, head = f"many_{name}", [self.rank, ints(sizes), self.sizes[0]]
            head += [*inputs, *self.layouts[0], *outputs, *self.layouts[1]]
        else:
            dims = list(zip(self.sizes, self.input.strides, self.output.strides, strict=True))
            dims = np.array(dims, np.intp if interface == "guru64" else np.intc)
            name = f"{interface}_{'split_' * self.split}{name}"
            head = [self.rank, dims[self.batch_rank :], self.batch_rank, dims, *inputs, *outputs]
        return getattr(library, f"plan_{name}")(*head, *tail, flags)

    def execute_on(self, library, plan, memory):
        execute = getattr(library, f"execute_{'split_' * self.split}{self.family}")
        execute(plan, *self.input.arrays(memory), *self.output.arrays(memory))
