//===- FortranPlanners.c - Planning and execution from legacy Fortran -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every argument is passed by address. The basic and advanced planners take
// their dimensions with the fastest first, which is the reverse of C.
//
//===----------------------------------------------------------------------===//

#include "Fortran.h"

/// Fortran allows 15 dimensions.
enum { MaxRank = 32 };

// Such a result lives until the end of the statement that asks for it.
typedef struct {
  int at[MaxRank];
} Sizes;
typedef struct {
  Kind at[MaxRank];
} Kinds;
typedef struct {
  API(iodim) at[MaxRank];
} Dims;

/// The rank, or else one that every planner refuses.
static int checked(const int *rank) { return *rank <= MaxRank ? *rank : -1; }

static Sizes reversed(const int *rank, const int *sizes) {
  Sizes result = {{0}};
  for (int i = 0; i < checked(rank); ++i)
    result.at[i] = sizes[*rank - 1 - i];
  return result;
}

static Kinds reversedKinds(const int *rank, const int *kinds) {
  Kinds result = {{FFTW_R2HC}};
  for (int i = 0; i < checked(rank); ++i)
    result.at[i] = kinds[*rank - 1 - i];
  return result;
}

static Dims zip(const int *rank, const int *n, const int *is, const int *os) {
  Dims result = {{{0}}};
  for (int i = 0; i < checked(rank); ++i)
    result.at[i] = (API(iodim)){n[i], is[i], os[i]};
  return result;
}

#define MANY_PARAMETERS(In, Out)                                               \
  Plan *plan, const int *rank, const int *n, const int *howmany, In in,        \
      const int *inembed, const int *istride, const int *idist, Out out,       \
      const int *onembed, const int *ostride, const int *odist
#define MANY_ARGUMENTS                                                         \
  checked(rank), reversed(rank, n).at, *howmany, in,                           \
      reversed(rank, inembed).at, *istride, *idist, out,                       \
      reversed(rank, onembed).at, *ostride, *odist

#define GURU_PARAMETERS                                                        \
  Plan *plan, const int *rank, const int *n, const int *is, const int *os,     \
      const int *batchRank, const int *batchN, const int *batchIs,             \
      const int *batchOs
#define GURU_ARGUMENTS                                                         \
  checked(rank), zip(rank, n, is, os).at, checked(batchRank),                  \
      zip(batchRank, batchN, batchIs, batchOs).at

SUBROUTINE(plan_dft_1d, Plan *plan, const int *n, Complex *in, Complex *out,
           const int *sign, const int *flags) {
  *plan = API(plan_dft_1d)(*n, in, out, *sign, *flags);
}

SUBROUTINE(plan_dft_2d, Plan *plan, const int *n0, const int *n1, Complex *in,
           Complex *out, const int *sign, const int *flags) {
  *plan = API(plan_dft_2d)(*n1, *n0, in, out, *sign, *flags);
}

SUBROUTINE(plan_dft_3d, Plan *plan, const int *n0, const int *n1, const int *n2,
           Complex *in, Complex *out, const int *sign, const int *flags) {
  *plan = API(plan_dft_3d)(*n2, *n1, *n0, in, out, *sign, *flags);
}

SUBROUTINE(plan_dft, Plan *plan, const int *rank, const int *n, Complex *in,
           Complex *out, const int *sign, const int *flags) {
  *plan = API(plan_dft)(checked(rank), reversed(rank, n).at, in, out, *sign,
                        *flags);
}

SUBROUTINE(plan_many_dft, MANY_PARAMETERS(Complex *, Complex *),
           const int *sign, const int *flags) {
  *plan = API(plan_many_dft)(MANY_ARGUMENTS, *sign, *flags);
}

SUBROUTINE(plan_guru_dft, GURU_PARAMETERS, Complex *in, Complex *out,
           const int *sign, const int *flags) {
  *plan = API(plan_guru_dft)(GURU_ARGUMENTS, in, out, *sign, *flags);
}

SUBROUTINE(execute_dft, const Plan *plan, Complex *in, Complex *out) {
  API(execute_dft)(*plan, in, out);
}

SUBROUTINE(plan_dft_r2c_1d, Plan *plan, const int *n, Real *in, Complex *out,
           const int *flags) {
  *plan = API(plan_dft_r2c_1d)(*n, in, out, *flags);
}

SUBROUTINE(plan_dft_r2c_2d, Plan *plan, const int *n0, const int *n1, Real *in,
           Complex *out, const int *flags) {
  *plan = API(plan_dft_r2c_2d)(*n1, *n0, in, out, *flags);
}

SUBROUTINE(plan_dft_r2c_3d, Plan *plan, const int *n0, const int *n1,
           const int *n2, Real *in, Complex *out, const int *flags) {
  *plan = API(plan_dft_r2c_3d)(*n2, *n1, *n0, in, out, *flags);
}

SUBROUTINE(plan_dft_r2c, Plan *plan, const int *rank, const int *n, Real *in,
           Complex *out, const int *flags) {
  *plan =
      API(plan_dft_r2c)(checked(rank), reversed(rank, n).at, in, out, *flags);
}

SUBROUTINE(plan_many_dft_r2c, MANY_PARAMETERS(Real *, Complex *),
           const int *flags) {
  *plan = API(plan_many_dft_r2c)(MANY_ARGUMENTS, *flags);
}

SUBROUTINE(plan_guru_dft_r2c, GURU_PARAMETERS, Real *in, Complex *out,
           const int *flags) {
  *plan = API(plan_guru_dft_r2c)(GURU_ARGUMENTS, in, out, *flags);
}

SUBROUTINE(execute_dft_r2c, const Plan *plan, Real *in, Complex *out) {
  API(execute_dft_r2c)(*plan, in, out);
}

SUBROUTINE(plan_dft_c2r_1d, Plan *plan, const int *n, Complex *in, Real *out,
           const int *flags) {
  *plan = API(plan_dft_c2r_1d)(*n, in, out, *flags);
}

SUBROUTINE(plan_dft_c2r_2d, Plan *plan, const int *n0, const int *n1,
           Complex *in, Real *out, const int *flags) {
  *plan = API(plan_dft_c2r_2d)(*n1, *n0, in, out, *flags);
}

SUBROUTINE(plan_dft_c2r_3d, Plan *plan, const int *n0, const int *n1,
           const int *n2, Complex *in, Real *out, const int *flags) {
  *plan = API(plan_dft_c2r_3d)(*n2, *n1, *n0, in, out, *flags);
}

SUBROUTINE(plan_dft_c2r, Plan *plan, const int *rank, const int *n, Complex *in,
           Real *out, const int *flags) {
  *plan =
      API(plan_dft_c2r)(checked(rank), reversed(rank, n).at, in, out, *flags);
}

SUBROUTINE(plan_many_dft_c2r, MANY_PARAMETERS(Complex *, Real *),
           const int *flags) {
  *plan = API(plan_many_dft_c2r)(MANY_ARGUMENTS, *flags);
}

SUBROUTINE(plan_guru_dft_c2r, GURU_PARAMETERS, Complex *in, Real *out,
           const int *flags) {
  *plan = API(plan_guru_dft_c2r)(GURU_ARGUMENTS, in, out, *flags);
}

SUBROUTINE(execute_dft_c2r, const Plan *plan, Complex *in, Real *out) {
  API(execute_dft_c2r)(*plan, in, out);
}

SUBROUTINE(plan_r2r_1d, Plan *plan, const int *n, Real *in, Real *out,
           const int *kind, const int *flags) {
  *plan = API(plan_r2r_1d)(*n, in, out, *kind, *flags);
}

SUBROUTINE(plan_r2r_2d, Plan *plan, const int *n0, const int *n1, Real *in,
           Real *out, const int *kind0, const int *kind1, const int *flags) {
  *plan = API(plan_r2r_2d)(*n1, *n0, in, out, *kind1, *kind0, *flags);
}

SUBROUTINE(plan_r2r_3d, Plan *plan, const int *n0, const int *n1, const int *n2,
           Real *in, Real *out, const int *kind0, const int *kind1,
           const int *kind2, const int *flags) {
  *plan =
      API(plan_r2r_3d)(*n2, *n1, *n0, in, out, *kind2, *kind1, *kind0, *flags);
}

SUBROUTINE(plan_r2r, Plan *plan, const int *rank, const int *n, Real *in,
           Real *out, const int *kinds, const int *flags) {
  *plan = API(plan_r2r)(checked(rank), reversed(rank, n).at, in, out,
                        reversedKinds(rank, kinds).at, *flags);
}

SUBROUTINE(plan_many_r2r, MANY_PARAMETERS(Real *, Real *), const int *kinds,
           const int *flags) {
  *plan =
      API(plan_many_r2r)(MANY_ARGUMENTS, reversedKinds(rank, kinds).at, *flags);
}

SUBROUTINE(plan_guru_r2r, GURU_PARAMETERS, Real *in, Real *out,
           const int *kinds, const int *flags) {
  *plan = API(plan_guru_r2r)(GURU_ARGUMENTS, in, out,
                             reversedKinds(rank, kinds).at, *flags);
}

SUBROUTINE(execute_r2r, const Plan *plan, Real *in, Real *out) {
  API(execute_r2r)(*plan, in, out);
}

SUBROUTINE(plan_guru_split_dft, GURU_PARAMETERS, Real *ri, Real *ii, Real *ro,
           Real *io, const int *flags) {
  *plan = API(plan_guru_split_dft)(GURU_ARGUMENTS, ri, ii, ro, io, *flags);
}

SUBROUTINE(execute_split_dft, const Plan *plan, Real *ri, Real *ii, Real *ro,
           Real *io) {
  API(execute_split_dft)(*plan, ri, ii, ro, io);
}

SUBROUTINE(plan_guru_split_dft_r2c, GURU_PARAMETERS, Real *in, Real *ro,
           Real *io, const int *flags) {
  *plan = API(plan_guru_split_dft_r2c)(GURU_ARGUMENTS, in, ro, io, *flags);
}

SUBROUTINE(execute_split_dft_r2c, const Plan *plan, Real *in, Real *ro,
           Real *io) {
  API(execute_split_dft_r2c)(*plan, in, ro, io);
}

SUBROUTINE(plan_guru_split_dft_c2r, GURU_PARAMETERS, Real *ri, Real *ii,
           Real *out, const int *flags) {
  *plan = API(plan_guru_split_dft_c2r)(GURU_ARGUMENTS, ri, ii, out, *flags);
}

SUBROUTINE(execute_split_dft_c2r, const Plan *plan, Real *ri, Real *ii,
           Real *out) {
  API(execute_split_dft_c2r)(*plan, ri, ii, out);
}
