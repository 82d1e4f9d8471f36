"""Wisdom, and the flags and limits that decide when it serves."""

import ctypes
import re
from random import Random

import numpy as np
import pytest
from libraries import (
    ESTIMATE,
    EXHAUSTIVE,
    FORWARD,
    LIBC,
    MEASURE,
    PATIENT,
    WISDOM_ONLY,
    Pointer,
    dims64,
    noise,
    ours,
    theirs,
)


def plans(fftw, flags, n=24):
    """Whether there is a plan, which then is right."""
    x, y = np.zeros((2, n), fftw.complex)
    plan = fftw.plan_dft_1d(n, x, y, FORWARD, flags)
    if plan:
        x[:] = noise(n, x.dtype)
        fftw.run(plan)
        fftw.assert_close(y, np.fft.fft(x))
    return bool(plan)


def learn(fftw):
    """The text of some wisdom, which is then forgotten."""
    assert plans(fftw, MEASURE) and plans(fftw, ESTIMATE, 17)
    wisdom = fftw.wisdom()
    fftw.forget_wisdom()
    return wisdom


def test_wisdom_serves_up_to_its_rigour(fftw):
    efforts = [ESTIMATE, MEASURE, PATIENT, EXHAUSTIVE]
    for effort, served in (None, 0), (ESTIMATE, 1), (MEASURE, 2), (PATIENT, 4), (ESTIMATE, 4):
        assert effort is None or plans(fftw, effort)
        found = [plans(fftw, flags | WISDOM_ONLY) for flags in efforts]
        assert found == [i < served for i in range(4)]
    assert not plans(fftw, ESTIMATE | WISDOM_ONLY, 25)
    fftw.cleanup()
    assert not plans(fftw, ESTIMATE | WISDOM_ONLY)


def test_wisdom_spares_the_arrays(fftw):
    assert plans(fftw, MEASURE)
    arrays = noise((2, 24), fftw.complex)
    fftw.destroy_plan(fftw.plan_dft_1d(24, *arrays, FORWARD, MEASURE))
    assert np.array_equal(arrays, noise((2, 24), fftw.complex))


def test_wisdom_serves_other_arrays(fftw):
    def plan(arrays, flags):
        dims = dims64([(1024, 1024, 1024), (1024, 1, 1)])
        return fftw.plan_guru64_split_dft(*dims, 0, None, *arrays, flags)

    fftw.set_timelimit(0.1)
    fftw.destroy_plan(plan(np.zeros((4, 1024, 1024), fftw.real), MEASURE))
    wisdom = fftw.wisdom()
    fftw.cleanup()
    assert fftw.import_wisdom_from_string(wisdom)
    arrays = noise(4 * 2**20 + 1, fftw.real)[1:].reshape(4, 1024, 1024)
    fftw.run(plan(arrays, MEASURE | WISDOM_ONLY))
    fftw.assert_close(arrays[2] + 1j * arrays[3], np.fft.fft2(arrays[0] + 1j * arrays[1]))


@pytest.mark.parametrize("seconds", [0.0, 1e-6])
def test_planning_that_runs_out_of_time_leaves_wisdom(fftw, seconds):
    x, y = np.zeros((2, 40, 200), fftw.complex)
    fftw.set_timelimit(seconds)
    fftw.run(fftw.plan_dft_r2c_2d(40, 200, x, y, PATIENT))
    assert re.findall(rb"place 1 (\S+)", fftw.wisdom()) == [b"patient-in-haste"] * 2
    fftw.set_timelimit(-1.0)
    fftw.run(fftw.plan_dft_r2c_2d(40, 200, x, y, PATIENT | WISDOM_ONLY))
    fftw.run(fftw.plan_dft_r2c_2d(40, 200, x, y, PATIENT))
    assert re.findall(rb"place 1 (\S+)", fftw.wisdom()) == [b"patient"] * 2


@pytest.mark.parametrize("haste_first", [False, True])
def test_haste_does_not_stand_for_a_whole_search(fftw, haste_first):
    def rigours():
        return re.findall(rb"place 1 (\S+)", fftw.wisdom())

    searches = [(-1.0, MEASURE), (0.0, PATIENT)]
    for seconds, flags in reversed(searches) if haste_first else searches:
        fftw.set_timelimit(seconds)
        assert plans(fftw, flags)
    wisdom = fftw.wisdom()
    fftw.cleanup()
    assert all(map(fftw.import_wisdom_from_string, [wisdom, wisdom]))
    assert rigours() == [b"measure", b"patient-in-haste"]
    assert plans(fftw, PATIENT | WISDOM_ONLY) and plans(fftw, PATIENT)
    assert rigours() == [b"patient"]


def test_callbacks(fftw):
    wisdom, written = learn(fftw), []
    text = iter(wisdom + b"rest")
    get = ctypes.CFUNCTYPE(ctypes.c_int, Pointer)(lambda _: next(text, -1))
    assert fftw.import_wisdom(get, None)
    assert bytes(text) == b"\nrest"
    put = ctypes.CFUNCTYPE(None, ctypes.c_char, Pointer)(lambda c, _: written.append(c))
    fftw.export_wisdom(put, None)
    assert b"".join(written) == wisdom


def test_file_names(fftw, tmp_path):
    wisdom, path = learn(fftw), tmp_path / "wisdom"
    assert not fftw.import_wisdom_from_filename(bytes(path))
    assert not fftw.import_wisdom_from_filename(bytes(tmp_path))
    assert not fftw.export_wisdom_to_filename(bytes(path / "no folder"))
    assert not fftw.export_wisdom_to_filename(b"/dev/full")
    assert fftw.import_wisdom_from_string(wisdom) and fftw.export_wisdom_to_filename(bytes(path))
    fftw.forget_wisdom()
    assert fftw.import_wisdom_from_filename(bytes(path))
    assert fftw.wisdom() == path.read_bytes() == wisdom


def test_both_precisions_share_a_file(tmp_path):
    LIBC.fopen.restype = Pointer
    with ours("f64").afresh() as double, ours("f32").afresh() as single:
        file = Pointer(LIBC.fopen(bytes(tmp_path / "wisdom"), b"w+"))
        for fftw in double, single:
            assert plans(fftw, MEASURE)
            fftw.export_wisdom_to_file(file)
        assert not single.import_wisdom_from_string(double.wisdom())
        LIBC.rewind(file)
        for fftw in double, single:
            fftw.forget_wisdom()
            assert fftw.import_wisdom_from_file(file) and plans(fftw, WISDOM_ONLY)
        LIBC.fclose(file)


def test_imports_keep_the_greater_rigour(fftw):
    assert plans(fftw, ESTIMATE) and plans(fftw, MEASURE, 17)
    first = fftw.wisdom()
    fftw.forget_wisdom()
    for texts in (first, second := learn(fftw)), (second, first):
        fftw.forget_wisdom()
        assert all(map(fftw.import_wisdom_from_string, texts))
        assert plans(fftw, WISDOM_ONLY) and plans(fftw, WISDOM_ONLY, 17)


def test_text_from_windows(fftw):
    wisdom = learn(fftw)
    assert fftw.import_wisdom_from_string(b"\xef\xbb\xbf" + wisdom.replace(b"\n", b"\r\n"))
    assert fftw.wisdom() == wisdom


def test_each_declines_the_wisdom_of_the_other(fftw):
    real, before = theirs(fftw.precision), fftw.wisdom()
    assert plans(real, MEASURE)
    # The string is from another namespace's malloc, and so is not freed.
    text = ctypes.string_at(real.export_wisdom_to_string())
    assert text.startswith(b"(fftw-3") and not fftw.import_wisdom_from_string(text)
    assert fftw.wisdom() == before
    assert not real.import_wisdom_from_string(learn(fftw))


def test_damaged_text_changes_nothing(fftw):
    wisdom = learn(fftw)
    assert plans(fftw, ESTIMATE, 5)
    before = fftw.wisdom()
    texts = [None, *(wisdom[:length] for length in range(len(wisdom) - 1))]
    for old, new in [
        (b"wisdom 1", b"wisdom 2"),
        (b"(dft (24", b"(fft (24"),
        (b"(24", b"(-24"),
        (b"(24", b"(24x"),
        (b"(24", b"(" + b"9" * 30),
        (b"1 measure", b"0 measure"),
        (b"measure", b"guess"),
        (b'measure "', b'measure "\xff'),
        (b'measure "', b'measure "\n'),
        (b'measure "', b'measure "' + b"x" * 5000),
    ]:
        assert old in wisdom
        texts.append(wisdom.replace(old, new))
    for text in texts:
        assert not fftw.import_wisdom_from_string(text), text
        assert fftw.wisdom() == before


def test_a_recipe_that_does_not_fit_is_planned_afresh(fftw):
    wisdom = re.sub(rb'measure ".*"', b'patient "unheard of"', learn(fftw))
    assert fftw.import_wisdom_from_string(wisdom) and not plans(fftw, WISDOM_ONLY)
    assert fftw.import_wisdom_from_string(wisdom) and plans(fftw, MEASURE)
    assert b"unheard" not in fftw.wisdom() and plans(fftw, WISDOM_ONLY)


def test_no_damage_gives_a_wrong_plan(fftw):
    sizes, random = [17, 24, 360, 1024], Random(0)
    assert all(plans(fftw, ESTIMATE, n) for n in sizes)
    wisdom = fftw.wisdom()
    for _ in range(300):
        text = bytearray(wisdom)
        text[random.randrange(len(text))] = random.choice(b"0123456789 -" + wisdom)
        fftw.forget_wisdom()
        fftw.import_wisdom_from_string(bytes(text))
        assert all(plans(fftw, ESTIMATE, n) for n in sizes), text
