//===- Wisdom.h - The recipes that have been found ----------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The store belongs to the process, and any thread may use it at any time.
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_WISDOM_H
#define SPIRAL_LIB_FFTW_WISDOM_H

#include "Precision.h"

typedef struct {
  sfft_problem problem;
  int threads;
} Question;

/// How well a recipe was searched for. In haste means that time ran out.
typedef enum {
  Estimated,
  MeasuredInHaste,
  Measured,
  PatientInHaste,
  Patient
} Rigour;

enum { MaxRecipeLength = 4095 };

typedef struct Entry {
  Question question;
  Rigour rigour;
  /// Links entries that are not yet in the store.
  struct Entry *next;
  char recipe[];
} Entry;

/// Null if memory runs out.
Entry *createEntry(const Question *question, Rigour rigour, const char *recipe);
void destroyEntries(Entry *list);

/// Stores all of the list, or else none, and owns it either way. Where the
/// store has an entry of more rigour, that stays.
bool storeEntries(Entry *list);

/// Visits the entries in an order that does not depend on when they came.
void visitEntries(void (*visit)(const Entry *entry, void *data), void *data);

void rememberRecipe(const Question *question, Rigour rigour,
                    const char *recipe);
/// A copy of the recipe, if one serves this rigour.
char *recallRecipe(const Question *question, Rigour rigour);
void forgetRecipe(const Question *question);

#endif // SPIRAL_LIB_FFTW_WISDOM_H
