/*===- fftw3.h - FFTW 3's interface to generated transforms -------*- C -*-===*\
|*
|* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
|*
|*===----------------------------------------------------------------------===*|
|*
|* Names begin with fftw_ for double and with fftwf_ for float. There is no
|* long double or quad precision. docs/fftw.md lists the differences from FFTW.
|*
\*===----------------------------------------------------------------------===*/

#ifndef SPIRAL_FFTW_FFTW3_H
#define SPIRAL_FFTW_FFTW3_H

#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The sign of the exponent. */
#define FFTW_FORWARD (-1)
#define FFTW_BACKWARD 1

/* How hard to plan. Measuring overwrites the arrays. */
#define FFTW_ESTIMATE 0x40U
#define FFTW_MEASURE 0x0U
#define FFTW_PATIENT 0x20U
#define FFTW_EXHAUSTIVE 0x8U
#define FFTW_WISDOM_ONLY 0x200000U

/* Keeps the input of an out-of-place c2r transform. Others keep it anyway. */
#define FFTW_PRESERVE_INPUT 0x10U

/* These are accepted, and change nothing. */
#define FFTW_DESTROY_INPUT 0x1U
#define FFTW_UNALIGNED 0x2U
#define FFTW_CONSERVE_MEMORY 0x4U

#define FFTW_NO_TIMELIMIT (-1.0)

/* In C, including <complex.h> first selects the language's own type. */
#if defined(_Complex_I) && defined(complex) && defined(I) &&                   \
    !defined(__cplusplus) && !defined(FFTW_NO_Complex)
typedef double _Complex fftw_complex;
typedef float _Complex fftwf_complex;
#else
typedef double fftw_complex[2];
typedef float fftwf_complex[2];
#endif

typedef struct fftw_plan_s *fftw_plan;
typedef struct fftwf_plan_s *fftwf_plan;

typedef enum {
  FFTW_R2HC,
  FFTW_HC2R,
  FFTW_DHT,
  FFTW_REDFT00,
  FFTW_REDFT01,
  FFTW_REDFT10,
  FFTW_REDFT11,
  FFTW_RODFT00,
  FFTW_RODFT01,
  FFTW_RODFT10,
  FFTW_RODFT11
} fftw_r2r_kind,
    fftwf_r2r_kind;

/* A length, and the strides of input and output, in elements of each. */
typedef struct {
  int n, is, os;
} fftw_iodim, fftwf_iodim;

typedef struct {
  ptrdiff_t n, is, os;
} fftw_iodim64, fftwf_iodim64;

typedef void (*fftw_write_char_func)(char c, void *data);
typedef int (*fftw_read_char_func)(void *data);
typedef fftw_write_char_func fftwf_write_char_func;
typedef fftw_read_char_func fftwf_read_char_func;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names of types */

/* The basic and advanced planners of one kind of Fourier transform. TAIL is
   what follows the arrays. A planner returns NULL if it has no plan. */
#define SPIRAL_FFTW_FOURIER(P, NAME, IN, OUT, TAIL)                            \
  P##plan P##plan_##NAME##_1d(int n, IN *in, OUT *out, TAIL());                \
  P##plan P##plan_##NAME##_2d(int n0, int n1, IN *in, OUT *out, TAIL());       \
  P##plan P##plan_##NAME##_3d(int n0, int n1, int n2, IN *in, OUT *out,        \
                              TAIL());                                         \
  P##plan P##plan_##NAME(int rank, const int *n, IN *in, OUT *out, TAIL());    \
  P##plan P##plan_many_##NAME(int rank, const int *n, int howmany, IN *in,     \
                              const int *inembed, int istride, int idist,      \
                              OUT *out, const int *onembed, int ostride,       \
                              int odist, TAIL());
#define SPIRAL_FFTW_SIGNED() int sign, unsigned flags
#define SPIRAL_FFTW_FLAGS() unsigned flags

#define SPIRAL_FFTW_R2R(P, REAL)                                               \
  P##plan P##plan_r2r_1d(int n, REAL *in, REAL *out, P##r2r_kind kind,         \
                         unsigned flags);                                      \
  P##plan P##plan_r2r_2d(int n0, int n1, REAL *in, REAL *out,                  \
                         P##r2r_kind kind0, P##r2r_kind kind1,                 \
                         unsigned flags);                                      \
  P##plan P##plan_r2r_3d(int n0, int n1, int n2, REAL *in, REAL *out,          \
                         P##r2r_kind kind0, P##r2r_kind kind1,                 \
                         P##r2r_kind kind2, unsigned flags);                   \
  P##plan P##plan_r2r(int rank, const int *n, REAL *in, REAL *out,             \
                      const P##r2r_kind *kinds, unsigned flags);               \
  P##plan P##plan_many_r2r(                                                    \
      int rank, const int *n, int howmany, REAL *in, const int *inembed,       \
      int istride, int idist, REAL *out, const int *onembed, int ostride,      \
      int odist, const P##r2r_kind *kinds, unsigned flags);

/* A transform over `dims`, repeated over `batches`. Split arrays hold real and
   imaginary parts apart, and exchanging the two gives the backward DFT. */
#define SPIRAL_FFTW_DIMS(DIM)                                                  \
  int rank, const DIM *dims, int batchRank, const DIM *batches
#define SPIRAL_FFTW_GURU(P, GURU, DIM, REAL)                                   \
  P##plan GURU##dft(SPIRAL_FFTW_DIMS(DIM), P##complex *in, P##complex *out,    \
                    int sign, unsigned flags);                                 \
  P##plan GURU##dft_r2c(SPIRAL_FFTW_DIMS(DIM), REAL *in, P##complex *out,      \
                        unsigned flags);                                       \
  P##plan GURU##dft_c2r(SPIRAL_FFTW_DIMS(DIM), P##complex *in, REAL *out,      \
                        unsigned flags);                                       \
  P##plan GURU##r2r(SPIRAL_FFTW_DIMS(DIM), REAL *in, REAL *out,                \
                    const P##r2r_kind *kinds, unsigned flags);                 \
  P##plan GURU##split_dft(SPIRAL_FFTW_DIMS(DIM), REAL *ri, REAL *ii, REAL *ro, \
                          REAL *io, unsigned flags);                           \
  P##plan GURU##split_dft_r2c(SPIRAL_FFTW_DIMS(DIM), REAL *in, REAL *ro,       \
                              REAL *io, unsigned flags);                       \
  P##plan GURU##split_dft_c2r(SPIRAL_FFTW_DIMS(DIM), REAL *ri, REAL *ii,       \
                              REAL *out, unsigned flags);

/* Other arrays than those of the plan may have any alignment. */
#define SPIRAL_FFTW_PLANS(P, REAL)                                             \
  void P##execute(P##plan plan);                                               \
  void P##execute_dft(P##plan plan, P##complex *in, P##complex *out);          \
  void P##execute_dft_r2c(P##plan plan, REAL *in, P##complex *out);            \
  void P##execute_dft_c2r(P##plan plan, P##complex *in, REAL *out);            \
  void P##execute_r2r(P##plan plan, REAL *in, REAL *out);                      \
  void P##execute_split_dft(P##plan plan, REAL *ri, REAL *ii, REAL *ro,        \
                            REAL *io);                                         \
  void P##execute_split_dft_r2c(P##plan plan, REAL *in, REAL *ro, REAL *io);   \
  void P##execute_split_dft_c2r(P##plan plan, REAL *ri, REAL *ii, REAL *out);  \
  P##plan P##copy_plan(P##plan plan);                                          \
  void P##destroy_plan(P##plan plan);                                          \
  double P##cost(P##plan plan);                                                \
  double P##estimate_cost(P##plan plan);                                       \
  void P##flops(P##plan plan, double *adds, double *muls, double *fmas);       \
  void P##print_plan(P##plan plan);                                            \
  void P##fprint_plan(P##plan plan, FILE *file);                               \
  char *P##sprint_plan(P##plan plan);

/* An int result is nonzero for success. Release strings with free(). */
#define SPIRAL_FFTW_WISDOM(P)                                                  \
  void P##export_wisdom(P##write_char_func put, void *data);                   \
  void P##export_wisdom_to_file(FILE *file);                                   \
  int P##export_wisdom_to_filename(const char *path);                          \
  char *P##export_wisdom_to_string(void);                                      \
  int P##import_wisdom(P##read_char_func get, void *data);                     \
  int P##import_wisdom_from_file(FILE *file);                                  \
  int P##import_wisdom_from_filename(const char *path);                        \
  int P##import_wisdom_from_string(const char *text);                          \
  int P##import_system_wisdom(void);                                           \
  void P##forget_wisdom(void);

/* These are in the _threads and the _omp libraries. */
#define SPIRAL_FFTW_THREADS(P)                                                 \
  int P##init_threads(void);                                                   \
  void P##plan_with_nthreads(int threads);                                     \
  int P##planner_nthreads(void);                                               \
  void P##make_planner_thread_safe(void);                                      \
  void P##threads_set_callback(void (*loop)(void *(*work)(char *), char *jobs, \
                                            size_t jobSize, int count,         \
                                            void *data),                       \
                               void *data);                                    \
  void P##cleanup_threads(void);

#define SPIRAL_FFTW_UTILITIES(P, REAL)                                         \
  void *P##malloc(size_t bytes);                                               \
  REAL *P##alloc_real(size_t count);                                           \
  P##complex *P##alloc_complex(size_t count);                                  \
  void P##free(void *memory);                                                  \
  int P##alignment_of(REAL *address);                                          \
  void P##set_timelimit(double seconds);                                       \
  void P##cleanup(void);                                                       \
  extern const char P##version[], P##cc[], P##codelet_optim[];

#define SPIRAL_FFTW_DECLARE(P, REAL)                                           \
  SPIRAL_FFTW_FOURIER(P, dft, P##complex, P##complex, SPIRAL_FFTW_SIGNED)      \
  SPIRAL_FFTW_FOURIER(P, dft_r2c, REAL, P##complex, SPIRAL_FFTW_FLAGS)         \
  SPIRAL_FFTW_FOURIER(P, dft_c2r, P##complex, REAL, SPIRAL_FFTW_FLAGS)         \
  SPIRAL_FFTW_R2R(P, REAL)                                                     \
  SPIRAL_FFTW_GURU(P, P##plan_guru_, P##iodim, REAL)                           \
  SPIRAL_FFTW_GURU(P, P##plan_guru64_, P##iodim64, REAL)                       \
  SPIRAL_FFTW_PLANS(P, REAL)                                                   \
  SPIRAL_FFTW_WISDOM(P)                                                        \
  SPIRAL_FFTW_THREADS(P)                                                       \
  SPIRAL_FFTW_UTILITIES(P, REAL)

/* NOLINTEND(bugprone-macro-parentheses) */

SPIRAL_FFTW_DECLARE(fftw_, double)
SPIRAL_FFTW_DECLARE(fftwf_, float)

#ifdef __cplusplus
}
#endif

#endif /* SPIRAL_FFTW_FFTW3_H */
