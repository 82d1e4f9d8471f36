//===- Fortran.c - The other subroutines of legacy Fortran ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fortran.h"

SUBROUTINE(execute, const Plan *plan) { API(execute)(*plan); }

SUBROUTINE(destroy_plan, const Plan *plan) { API(destroy_plan)(*plan); }

SUBROUTINE(cost, double *cost, const Plan *plan) { *cost = API(cost)(*plan); }

SUBROUTINE(estimate_cost, double *cost, const Plan *plan) {
  *cost = API(estimate_cost)(*plan);
}

SUBROUTINE(flops, const Plan *plan, double *adds, double *muls, double *fmas) {
  API(flops)(*plan, adds, muls, fmas);
}

SUBROUTINE(print_plan, const Plan *plan) {
  API(print_plan)(*plan);
  // Fortran has a buffer of its own for the same stream.
  fflush(stdout);
}

SUBROUTINE(set_timelimit, const double *seconds) {
  API(set_timelimit)(*seconds);
}

SUBROUTINE(cleanup, void) { API(cleanup)(); }

SUBROUTINE(forget_wisdom, void) { API(forget_wisdom)(); }

SUBROUTINE(import_system_wisdom, int *succeeded) {
  *succeeded = API(import_system_wisdom)();
}

typedef struct {
  void (*put)(char *c, void *data);
  void (*get)(int *c, void *data);
  void *data;
} Callback;

static void putCharacter(char c, void *data) {
  const Callback *callback = data;
  callback->put(&c, callback->data);
}

static int getCharacter(void *data) {
  const Callback *callback = data;
  int c;
  callback->get(&c, callback->data);
  return c < 0 ? EOF : c;
}

SUBROUTINE(export_wisdom, void (*put)(char *c, void *data), void *data) {
  API(export_wisdom)(putCharacter, &(Callback){.put = put, .data = data});
}

SUBROUTINE(import_wisdom, int *succeeded, void (*get)(int *c, void *data),
           void *data) {
  *succeeded =
      API(import_wisdom)(getCharacter, &(Callback){.get = get, .data = data});
}
