"""Seeded random problems over every planner, against the real FFTW."""

import os
from random import Random

import numpy as np
import pytest
from libraries import (
    CONSERVE_MEMORY,
    DESTROY_INPUT,
    ESTIMATE,
    EXHAUSTIVE,
    MEASURE,
    PATIENT,
    PRESERVE_INPUT,
    UNALIGNED,
    WISDOM_ONLY,
    noise,
    ours,
    theirs,
)
from problems import FAMILIES, INTERFACES, Problem

ROUND = int(os.environ.get("SPIRAL_TEST_ROUND", "0"))


def expected_output(problem, reference, memory):
    """FFTW gets the same call, out of place, unless it cannot be trusted with the layout.

    Its planner can crash on negative strides, and its c2r overwrites inputs that are shared."""
    inputs, interface = problem.input.indices(), problem.interface
    if not len(inputs):
        return memory[:0]
    strides = problem.input.strides + problem.output.strides
    source, target = memory.copy(), memory.copy()
    if min(strides, default=1) < 1 or len(np.unique(inputs)) < len(inputs):
        problem, interface = problem.dense(), "guru64"
        source, target = np.zeros((2, problem.length), memory.dtype)
        source[problem.input.indices()] = memory[inputs]
    elif problem.in_place:
        interface = "guru64"
    reference.run(problem.plan(reference, source, target, ESTIMATE, interface))
    return target[problem.output.indices()]


def assert_writes_only(before, after, indices, message):
    after = after.copy()
    after[indices] = before[indices]
    assert np.array_equal(before, after), message


def check(fftw, random, problem):
    effort = random.choice([ESTIMATE] * 20 + [MEASURE, MEASURE, PATIENT, EXHAUSTIVE])
    flags = effort | random.choice([0, DESTROY_INPUT, PRESERVE_INPUT])
    flags |= random.choice([0, UNALIGNED, CONSERVE_MEMORY])
    threads = random.choice([1, 1, 2, 3, 7])
    message = f"{flags=} {threads=} {problem}"
    original = noise(problem.length, fftw.real)
    inputs, outputs = problem.input.indices(), problem.output.indices()
    both = np.concatenate([inputs, outputs])

    memory = original.copy()
    fftw.plan_with_nthreads(threads)
    plan = problem.plan(fftw, memory, memory, flags)
    assert plan, message
    assert_writes_only(original, memory, [] if effort == ESTIMATE else both, message)
    memory[:] = original
    if random.random() < 0.2:
        wisdom, description = fftw.wisdom(), fftw.describe(plan)
        fftw.destroy_plan(plan)
        fftw.forget_wisdom()
        assert fftw.import_wisdom_from_string(wisdom), message
        plan = problem.plan(fftw, memory, memory, flags | WISDOM_ONLY)
        assert plan and fftw.describe(plan) == description, message
    fftw.forget_wisdom()

    if random.random() < 0.5:
        fftw.execute(plan)
    else:
        planned, memory = memory, np.concatenate([original[:1], original])[1:]
        problem.execute_on(fftw, plan, memory)
        assert np.array_equal(planned, original), message
    message += "\n" + fftw.describe(plan)
    fftw.destroy_plan(plan)

    expected = expected_output(problem, theirs(fftw.precision), original)
    fftw.assert_close(memory[outputs], expected, message)
    destroys = problem.family == "dft_c2r" and problem.rank > 1 and not flags & PRESERVE_INPUT
    assert_writes_only(original, memory, both if destroys or problem.in_place else outputs, message)


def check_many(fftw, family, interface, count, limits):
    fftw.set_timelimit(0.005)
    for index in range(count):
        seed = f"{ROUND} {fftw.precision} {family} {interface} {limits} {index}"
        print("seed:", seed)
        random = Random(seed)
        check(fftw, random, Problem(random, family, interface, random.choice(limits)))


@pytest.mark.parametrize("interface", INTERFACES)
@pytest.mark.parametrize("family", FAMILIES)
def test_small(fftw, family, interface):
    check_many(fftw, family, interface, 100 if "guru" in interface else 30, [10, 100, 2000])


@pytest.mark.parametrize("interface", ["basic", "many", "guru64"])
@pytest.mark.parametrize("family", FAMILIES)
def test_large_enough_for_slabs_and_threads(fftw, family, interface):
    check_many(fftw, family, interface, 20 if "guru" in interface else 6, [40_000, 120_000])


@pytest.mark.parametrize("precision", ["f64", "f32"])
@pytest.mark.parametrize("family", FAMILIES)
def test_openmp(precision, family):
    with ours(precision, "omp").afresh() as fftw:
        check_many(fftw, family, "guru", 5, [100_000])
