//===- Wisdom.c - The recipes that have been found ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Wisdom.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/// Sorted by question, and then by rigour. None serves in place of another.
static Entry **entries;
static size_t count, capacity;

static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }

/// A child must not inherit the lock from a thread that it does not have.
__attribute__((constructor)) static void prepareForForks(void) {
  pthread_atfork(lock, unlock, unlock);
}

static int compareNumbers(ptrdiff_t a, ptrdiff_t b) {
  return (a > b) - (a < b);
}

static int compareAxes(sfft_axis a, sfft_axis b) {
  int order = compareNumbers(a.count, b.count);
  order = order ? order : compareNumbers(a.in_stride, b.in_stride);
  return order ? order : compareNumbers(a.out_stride, b.out_stride);
}

static int compareQuestions(const Question *first, const Question *second) {
  const sfft_problem *a = &first->problem, *b = &second->problem;
  int order = compareNumbers(a->transform, b->transform);
  order = order ? order : compareAxes(a->axis, b->axis);
  order = order ? order : compareAxes(a->loops[0], b->loops[0]);
  order = order ? order : compareAxes(a->loops[1], b->loops[1]);
  order = order ? order : compareNumbers(a->in_place, b->in_place);
  return order ? order : compareNumbers(first->threads, second->threads);
}

/// Where the entries for the question begin, or else where they belong.
static size_t find(const Question *question) {
  size_t begin = 0, end = count;
  while (begin < end) {
    size_t middle = begin + (end - begin) / 2;
    if (compareQuestions(&entries[middle]->question, question) < 0)
      begin = middle + 1;
    else
      end = middle;
  }
  return begin;
}

static bool answers(size_t index, const Question *question) {
  return index < count &&
         !compareQuestions(&entries[index]->question, question);
}

/// A search in haste may have timed nothing, so it is no match for a whole one.
static bool serves(Rigour known, Rigour wanted) {
  return known >= wanted && !(known == PatientInHaste && wanted == Measured);
}

Entry *createEntry(const Question *question, Rigour rigour,
                   const char *recipe) {
  size_t size = strlen(recipe) + 1;
  Entry *entry = malloc(sizeof(Entry) + size);
  if (entry) {
    *entry = (Entry){*question, rigour};
    memcpy(entry->recipe, recipe, size);
  }
  return entry;
}

void destroyEntries(Entry *list) {
  while (list) {
    Entry *entry = list;
    list = entry->next;
    free(entry);
  }
}

static bool makeRoomFor(const Entry *list) {
  size_t needed = count;
  for (; list; list = list->next)
    ++needed;
  if (needed <= capacity)
    return true;
  Entry **larger =
      (Entry **)realloc((void *)entries, 2 * needed * sizeof(Entry *));
  if (!larger)
    return false;
  entries = larger;
  capacity = 2 * needed;
  return true;
}

static void removeEntry(size_t index) {
  free(entries[index]);
  memmove((void *)&entries[index], (void *)&entries[index + 1],
          (--count - index) * sizeof(Entry *));
}

static void insert(Entry *entry) {
  size_t index = find(&entry->question);
  while (answers(index, &entry->question)) {
    Rigour known = entries[index]->rigour;
    if (serves(entry->rigour, known)) {
      removeEntry(index);
    } else if (serves(known, entry->rigour)) {
      free(entry);
      return;
    } else if (known < entry->rigour) {
      ++index;
    } else {
      break;
    }
  }
  memmove((void *)&entries[index + 1], (void *)&entries[index],
          (count++ - index) * sizeof(Entry *));
  entries[index] = entry;
}

bool storeEntries(Entry *list) {
  lock();
  bool hasRoom = makeRoomFor(list);
  while (hasRoom && list) {
    Entry *entry = list;
    list = entry->next;
    insert(entry);
  }
  unlock();
  destroyEntries(list);
  return hasRoom;
}

void visitEntries(void (*visit)(const Entry *entry, void *data), void *data) {
  lock();
  for (size_t i = 0; i < count; ++i)
    visit(entries[i], data);
  unlock();
}

void rememberRecipe(const Question *question, Rigour rigour,
                    const char *recipe) {
  if (strlen(recipe) <= MaxRecipeLength)
    storeEntries(createEntry(question, rigour, recipe));
}

char *recallRecipe(const Question *question, Rigour rigour) {
  char *recipe = NULL;
  lock();
  for (size_t i = find(question); !recipe && answers(i, question); ++i)
    if (serves(entries[i]->rigour, rigour))
      recipe = strdup(entries[i]->recipe);
  unlock();
  return recipe;
}

void forgetRecipe(const Question *question) {
  lock();
  for (size_t index = find(question); answers(index, question);)
    removeEntry(index);
  unlock();
}

void API(forget_wisdom)(void) {
  lock();
  while (count)
    free(entries[--count]);
  free((void *)entries);
  entries = NULL;
  capacity = 0;
  unlock();
}
