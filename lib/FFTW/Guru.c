//===- Guru.c - The guru and guru64 planners ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Plan.h"

typedef API(iodim) Narrow;
typedef API(iodim64) Wide;

static Wide widen(Narrow dim) { return (Wide){dim.n, dim.is, dim.os}; }

static Plan planNarrow(Problem *problem, int rank, const Narrow *dims,
                       int batchRank, const Narrow *batches) {
  if (!isRank(rank, dims) || !isRank(batchRank, batches))
    return NULL;
  for (int i = 0; i < batchRank; ++i)
    addBatch(problem, widen(batches[i]));
  for (int i = 0; i < rank; ++i)
    addAxis(problem, i, rank, widen(dims[i]));
  return createPlan(problem);
}

static Plan planWide(Problem *problem, int rank, const Wide *dims,
                     int batchRank, const Wide *batches) {
  if (!isRank(rank, dims) || !isRank(batchRank, batches))
    return NULL;
  for (int i = 0; i < batchRank; ++i)
    addBatch(problem, batches[i]);
  for (int i = 0; i < rank; ++i)
    addAxis(problem, i, rank, dims[i]);
  return createPlan(problem);
}

Plan API(plan_guru_dft)(int rank, const Narrow *dims, int batchRank,
                        const Narrow *batches, Complex *in, Complex *out,
                        int sign, unsigned flags) {
  Problem problem = {ComplexToComplex, .backward = sign != FFTW_FORWARD,
                     .flags = flags, .arrays = wholeArrays(in, out)};
  return planNarrow(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru_dft_r2c)(int rank, const Narrow *dims, int batchRank,
                            const Narrow *batches, Real *in, Complex *out,
                            unsigned flags) {
  Problem problem = {RealToComplex, .flags = flags,
                     .arrays = wholeArrays(in, out)};
  return planNarrow(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru_dft_c2r)(int rank, const Narrow *dims, int batchRank,
                            const Narrow *batches, Complex *in, Real *out,
                            unsigned flags) {
  Problem problem = {ComplexToReal, .flags = flags,
                     .arrays = wholeArrays(in, out)};
  return planNarrow(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru_r2r)(int rank, const Narrow *dims, int batchRank,
                        const Narrow *batches, Real *in, Real *out,
                        const Kind *kinds, unsigned flags) {
  Problem problem = {RealToReal, .kinds = kinds, .flags = flags,
                     .arrays = wholeArrays(in, out)};
  return planNarrow(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru_split_dft)(int rank, const Narrow *dims, int batchRank,
                              const Narrow *batches, Real *ri, Real *ii,
                              Real *ro, Real *io, unsigned flags) {
  Problem problem = {ComplexToComplex, .split = true, .flags = flags,
                     .arrays = splitArrays(ri, ii, ro, io)};
  return planNarrow(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru_split_dft_r2c)(int rank, const Narrow *dims, int batchRank,
                                  const Narrow *batches, Real *in, Real *ro,
                                  Real *io, unsigned flags) {
  Problem problem = {RealToComplex, .split = true, .flags = flags,
                     .arrays = splitArrays(in, in, ro, io)};
  return planNarrow(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru_split_dft_c2r)(int rank, const Narrow *dims, int batchRank,
                                  const Narrow *batches, Real *ri, Real *ii,
                                  Real *out, unsigned flags) {
  Problem problem = {ComplexToReal, .split = true, .flags = flags,
                     .arrays = splitArrays(ri, ii, out, out)};
  return planNarrow(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru64_dft)(int rank, const Wide *dims, int batchRank,
                          const Wide *batches, Complex *in, Complex *out,
                          int sign, unsigned flags) {
  Problem problem = {ComplexToComplex, .backward = sign != FFTW_FORWARD,
                     .flags = flags, .arrays = wholeArrays(in, out)};
  return planWide(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru64_dft_r2c)(int rank, const Wide *dims, int batchRank,
                              const Wide *batches, Real *in, Complex *out,
                              unsigned flags) {
  Problem problem = {RealToComplex, .flags = flags,
                     .arrays = wholeArrays(in, out)};
  return planWide(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru64_dft_c2r)(int rank, const Wide *dims, int batchRank,
                              const Wide *batches, Complex *in, Real *out,
                              unsigned flags) {
  Problem problem = {ComplexToReal, .flags = flags,
                     .arrays = wholeArrays(in, out)};
  return planWide(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru64_r2r)(int rank, const Wide *dims, int batchRank,
                          const Wide *batches, Real *in, Real *out,
                          const Kind *kinds, unsigned flags) {
  Problem problem = {RealToReal, .kinds = kinds, .flags = flags,
                     .arrays = wholeArrays(in, out)};
  return planWide(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru64_split_dft)(int rank, const Wide *dims, int batchRank,
                                const Wide *batches, Real *ri, Real *ii,
                                Real *ro, Real *io, unsigned flags) {
  Problem problem = {ComplexToComplex, .split = true, .flags = flags,
                     .arrays = splitArrays(ri, ii, ro, io)};
  return planWide(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru64_split_dft_r2c)(int rank, const Wide *dims, int batchRank,
                                    const Wide *batches, Real *in, Real *ro,
                                    Real *io, unsigned flags) {
  Problem problem = {RealToComplex, .split = true, .flags = flags,
                     .arrays = splitArrays(in, in, ro, io)};
  return planWide(&problem, rank, dims, batchRank, batches);
}

Plan API(plan_guru64_split_dft_c2r)(int rank, const Wide *dims, int batchRank,
                                    const Wide *batches, Real *ri, Real *ii,
                                    Real *out, unsigned flags) {
  Problem problem = {ComplexToReal, .split = true, .flags = flags,
                     .arrays = splitArrays(ri, ii, out, out)};
  return planWide(&problem, rank, dims, batchRank, batches);
}
