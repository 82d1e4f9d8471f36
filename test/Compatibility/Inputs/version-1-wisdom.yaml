---
spiral_wisdom:   1
entries:
  - problem:         'DFT(64)'
    type:            f64
    cpu:             haswell
    metric:          time
    score:           0.95
    choices:
      lanes:           '2'
      rule_tree:       'four_step<4, 16>(dit<2, 2>(butterfly, butterfly), split_radix(split_radix(dit<2, 2>(butterfly, butterfly), butterfly), dif<2, 2>(butterfly, butterfly)))'
      settings:        'interleaved = true, loop_ops = 32'
    fitted:          d3ce941432107cf6
    tried:           06545949=1.04535 0790485b=2.462835
  - problem:         'Tensor(I(5), DFT(12))'
    type:            f64
    tags:            'vec(4)'
    cpu:             haswell
    metric:          size
    score:           1234
    choices:
      lanes:           '4'
      rule_tree:       'dif<3, 4>(dit<2, 2>(butterfly, butterfly), prime), dif<4, 3>(prime, dit<2, 2>(butterfly, butterfly))'
      settings:        ''
    fitted:          31b3a6ea1e17e2b3
...
