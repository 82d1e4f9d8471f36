---
spiral_wisdom:   1
entries:
  - problem:         'Tensor(I(8), DFT(64))'
    type:            f32
    cpu:             opencl generic
    metric:          time
    score:           0.719914
    choices:
      lanes:           ''
      rule_tree:       'stockham<4, 16>(dit<4, 4>(dit<2, 2>(butterfly, butterfly), dit<2, 2>(butterfly, butterfly)), unroll(dit<2, 2>(butterfly, butterfly)))'
      settings:        'staged = true'
      shared:          '32768'
    fitted:          0b83e7ba78d91d46
...
