//===- Advanced.c - The basic and advanced planners -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Plan.h"

/// One array of the advanced interface: row-major within `embedding`.
typedef struct {
  void *data;
  const int *embedding;
  ptrdiff_t stride, distance;
} Layout;

/// The room for the last dimension, if no embedding is given.
static ptrdiff_t rowLength(const Problem *problem, Place place, ptrdiff_t n) {
  if (widthOf(problem, Input) == widthOf(problem, Output))
    return n;
  if (widthOf(problem, place) == 2)
    return n / 2 + 1;
  return isInPlace(problem) ? 2 * (n / 2 + 1) : n;
}

static Plan planMany(Problem *problem, int rank, const int *n, int howmany,
                     Layout in, Layout out) {
  if (!isRank(rank, n))
    return NULL;
  problem->arrays = wholeArrays(in.data, out.data);
  addBatch(problem, (API(iodim64)){howmany, in.distance, out.distance});
  Layout *layouts[] = {[Input] = &in, [Output] = &out};
  for (int i = rank; i--;) {
    addAxis(problem, i, rank, (API(iodim64)){n[i], in.stride, out.stride});
    for (Place place = Input; i && place <= Output; ++place) {
      Layout *layout = layouts[place];
      ptrdiff_t length = i == rank - 1 ? rowLength(problem, place, n[i]) : n[i];
      layout->stride = saturatedProduct(
          layout->stride, layout->embedding ? layout->embedding[i] : length);
    }
  }
  return createPlan(problem);
}

Plan API(plan_many_dft)(int rank, const int *n, int howmany, Complex *in,
                        const int *inembed, int istride, int idist,
                        Complex *out, const int *onembed, int ostride,
                        int odist, int sign, unsigned flags) {
  Problem problem = {ComplexToComplex, .backward = sign != FFTW_FORWARD,
                     .flags = flags};
  return planMany(&problem, rank, n, howmany,
                  (Layout){in, inembed, istride, idist},
                  (Layout){out, onembed, ostride, odist});
}

Plan API(plan_many_dft_r2c)(int rank, const int *n, int howmany, Real *in,
                            const int *inembed, int istride, int idist,
                            Complex *out, const int *onembed, int ostride,
                            int odist, unsigned flags) {
  Problem problem = {RealToComplex, .flags = flags};
  return planMany(&problem, rank, n, howmany,
                  (Layout){in, inembed, istride, idist},
                  (Layout){out, onembed, ostride, odist});
}

Plan API(plan_many_dft_c2r)(int rank, const int *n, int howmany, Complex *in,
                            const int *inembed, int istride, int idist,
                            Real *out, const int *onembed, int ostride,
                            int odist, unsigned flags) {
  Problem problem = {ComplexToReal, .flags = flags};
  return planMany(&problem, rank, n, howmany,
                  (Layout){in, inembed, istride, idist},
                  (Layout){out, onembed, ostride, odist});
}

Plan API(plan_many_r2r)(int rank, const int *n, int howmany, Real *in,
                        const int *inembed, int istride, int idist, Real *out,
                        const int *onembed, int ostride, int odist,
                        const Kind *kinds, unsigned flags) {
  Problem problem = {RealToReal, .kinds = kinds, .flags = flags};
  return planMany(&problem, rank, n, howmany,
                  (Layout){in, inembed, istride, idist},
                  (Layout){out, onembed, ostride, odist});
}

Plan API(plan_dft)(int rank, const int *n, Complex *in, Complex *out, int sign,
                   unsigned flags) {
  return API(plan_many_dft)(rank, n, 1, in, NULL, 1, 0, out, NULL, 1, 0, sign,
                            flags);
}

Plan API(plan_dft_1d)(int n, Complex *in, Complex *out, int sign,
                      unsigned flags) {
  return API(plan_dft)(1, &n, in, out, sign, flags);
}

Plan API(plan_dft_2d)(int n0, int n1, Complex *in, Complex *out, int sign,
                      unsigned flags) {
  return API(plan_dft)(2, (int[]){n0, n1}, in, out, sign, flags);
}

Plan API(plan_dft_3d)(int n0, int n1, int n2, Complex *in, Complex *out,
                      int sign, unsigned flags) {
  return API(plan_dft)(3, (int[]){n0, n1, n2}, in, out, sign, flags);
}

Plan API(plan_dft_r2c)(int rank, const int *n, Real *in, Complex *out,
                       unsigned flags) {
  return API(plan_many_dft_r2c)(rank, n, 1, in, NULL, 1, 0, out, NULL, 1, 0,
                                flags);
}

Plan API(plan_dft_r2c_1d)(int n, Real *in, Complex *out, unsigned flags) {
  return API(plan_dft_r2c)(1, &n, in, out, flags);
}

Plan API(plan_dft_r2c_2d)(int n0, int n1, Real *in, Complex *out,
                          unsigned flags) {
  return API(plan_dft_r2c)(2, (int[]){n0, n1}, in, out, flags);
}

Plan API(plan_dft_r2c_3d)(int n0, int n1, int n2, Real *in, Complex *out,
                          unsigned flags) {
  return API(plan_dft_r2c)(3, (int[]){n0, n1, n2}, in, out, flags);
}

Plan API(plan_dft_c2r)(int rank, const int *n, Complex *in, Real *out,
                       unsigned flags) {
  return API(plan_many_dft_c2r)(rank, n, 1, in, NULL, 1, 0, out, NULL, 1, 0,
                                flags);
}

Plan API(plan_dft_c2r_1d)(int n, Complex *in, Real *out, unsigned flags) {
  return API(plan_dft_c2r)(1, &n, in, out, flags);
}

Plan API(plan_dft_c2r_2d)(int n0, int n1, Complex *in, Real *out,
                          unsigned flags) {
  return API(plan_dft_c2r)(2, (int[]){n0, n1}, in, out, flags);
}

Plan API(plan_dft_c2r_3d)(int n0, int n1, int n2, Complex *in, Real *out,
                          unsigned flags) {
  return API(plan_dft_c2r)(3, (int[]){n0, n1, n2}, in, out, flags);
}

Plan API(plan_r2r)(int rank, const int *n, Real *in, Real *out,
                   const Kind *kinds, unsigned flags) {
  return API(plan_many_r2r)(rank, n, 1, in, NULL, 1, 0, out, NULL, 1, 0, kinds,
                            flags);
}

Plan API(plan_r2r_1d)(int n, Real *in, Real *out, Kind kind, unsigned flags) {
  return API(plan_r2r)(1, &n, in, out, &kind, flags);
}

Plan API(plan_r2r_2d)(int n0, int n1, Real *in, Real *out, Kind kind0,
                      Kind kind1, unsigned flags) {
  return API(plan_r2r)(2, (int[]){n0, n1}, in, out, (Kind[]){kind0, kind1},
                       flags);
}

Plan API(plan_r2r_3d)(int n0, int n1, int n2, Real *in, Real *out, Kind kind0,
                      Kind kind1, Kind kind2, unsigned flags) {
  return API(plan_r2r)(3, (int[]){n0, n1, n2}, in, out,
                       (Kind[]){kind0, kind1, kind2}, flags);
}
