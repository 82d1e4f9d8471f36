"""Matrix products, against NumPy."""

import random

import numpy as np
import pytest
from compiled import FIRST_SEED, Kernel, assert_close

RANDOM = np.random.default_rng(0)
SEMIRINGS = {
    "MinPlus": (np.min, np.add),
    "MaxPlus": (np.max, np.add),
    "MinTimes": (np.min, np.multiply),
    "MaxTimes": (np.max, np.multiply),
    "MinMax": (np.min, np.maximum),
    "MaxMin": (np.max, np.minimum),
}


def check(m, k, n, *flags, ring=None, **options):
    a, b = RANDOM.uniform(-1, 1, (m, k)), RANDOM.uniform(-1, 1, (k, n))
    kernel = Kernel(f"MMM({m}, {k}, {n}, {ring or 'PlusTimes'})", *flags, **options)
    if ring:
        plus, times = SEMIRINGS[ring]
        expected = [plus(times(row[:, None], b), axis=0) for row in a]
    else:
        expected = a @ b
    assert_close(kernel(a, b), expected, "f32" if "--type=f32" in flags else "f64")
    return kernel


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 20))
def test_any_size(seed):
    choose = random.Random(seed)
    sizes = [choose.randint(1, choose.choice([3, 12, 50, 400])) for _ in range(3)]
    flags = [
        f"--vectorize={choose.choice([1, 2, 4, 8, 16])}",
        f"--type={choose.choice(['f32', 'f64'])}",
        f"--threads={choose.choice([1, 1, 2, 3])}",
    ]
    check(*sizes, *flags, ring=choose.choice([*[None] * 6, *SEMIRINGS]))


@pytest.mark.parametrize("threads", [1, 2])
def test_large_products_are_packed(threads):
    statistics = check(301, 700, 403, f"--threads={threads}").statistics
    assert "mmm_packed" in statistics["rule_tree"]
    assert statistics["threads"] == threads
    assert [array["shape"] for array in statistics["arrays"]] == [
        [301, 403],
        [301, 700],
        [700, 403],
    ]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_exported_c(compiler):
    check(70, 400, 27, compiler=compiler)
    check(5, 9, 3, ring="MinPlus", compiler=compiler)


def test_any_rule_tree():
    columns = "mmm_columns<6>(mmm_packed<2, 3>, mmm_dot)"
    tree = f"mmm_depth<4>(mmm_rows<3>({columns}, mmm_tiles<1, 5>), mmm_depth<1>(mmm_tiles<4, 7>))"
    assert check(8, 10, 7, f"--rule-tree={tree}", "--check-rules").statistics["rule_tree"] == tree


def test_shortest_paths_skip_nan():
    lengths = np.array([[0, 1, np.inf], [np.nan, 0, 2], [4, np.inf, 0]])
    squared = Kernel("MMM(3, 3, 3, MinPlus)")(lengths, lengths)
    assert squared.tolist() == [0, 1, 3, 6, 0, 2, 4, 5, 0]


def test_products_combine():
    a, b, c = (RANDOM.uniform(-1, 1, shape) for shape in [(3, 5, 9), (3, 9, 6), (6, 7)])
    assert_close(Kernel("Tensor(I(3), MMM(5, 9, 6))")(a, b), a @ b)
    columns = Kernel("Tensor(MMM(5, 9, 6), I(3))")(np.moveaxis(a, 0, -1), np.moveaxis(b, 0, -1))
    assert_close(columns, np.moveaxis(a @ b, 0, -1))
    chain = "MMM(5, 6, 7) * Cross(Map(30, x, max(x, 0)) * MMM(5, 9, 6), L(42, 6))"
    assert_close(Kernel(chain)(a[0], b[0], c.T), np.maximum(a[0] @ b[0], 0) @ c)


ON_MEMREFS = """
func.func @f(%a: memref<20x13xf64>, %b: memref<11x20xf64>, %c: memref<13x11xf64>) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>,
                                 affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %b : memref<20x13xf64>, memref<11x20xf64>) outs(%c : memref<13x11xf64>)
  return
}
"""
ON_TENSORS = """
func.func @f(%a: tensor<13x20xf64>, %b: tensor<20x11xf64>, %c: tensor<13x11xf64>)
    -> tensor<13x11xf64> {
  %d = linalg.matmul ins(%a, %b : tensor<13x20xf64>, tensor<20x11xf64>) outs(%c : tensor<13x11xf64>)
      -> tensor<13x11xf64>
  return %d : tensor<13x11xf64>
}
"""


def test_linalg(tmp_path):
    a, b, c = (RANDOM.uniform(-1, 1, shape) for shape in [(13, 20), (20, 11), (13, 11)])
    source = tmp_path / "f.mlir"
    source.write_text(ON_MEMREFS)
    assert_close(Kernel(source)(a.T, b.T, outputs=[c]), c + a @ b)
    source.write_text(ON_TENSORS)
    kernel = Kernel(source)
    assert "mmm_" in kernel.statistics["rule_tree"]
    assert_close(kernel(a, b, c), c + a @ b)
