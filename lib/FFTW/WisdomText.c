//===- WisdomText.c - Export and import wisdom ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/fftw.md gives the format:
//
//   (spiral-fftw-wisdom 1 f64
//     (dft (64 2 2) (8 128 128) (1 0 0) in-place 1 measure "recipe")
//   )
//
//===----------------------------------------------------------------------===//

#include "WisdomText.h"
#include "Wisdom.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_NAME "spiral-fftw-wisdom"
#define FORMAT_VERSION "1"

// Each list of names ends with a null.
static const char *const transformNames[] = {
    [SFFT_DFT] = "dft",         [SFFT_IDFT] = "idft",
    [SFFT_PRDFT] = "r2c",       [SFFT_IPRDFT] = "c2r",
    [SFFT_R2HC] = "r2hc",       [SFFT_HC2R] = "hc2r",
    [SFFT_DHT] = "dht",         [SFFT_REDFT00] = "redft00",
    [SFFT_REDFT01] = "redft01", [SFFT_REDFT10] = "redft10",
    [SFFT_REDFT11] = "redft11", [SFFT_RODFT00] = "rodft00",
    [SFFT_RODFT01] = "rodft01", [SFFT_RODFT10] = "rodft10",
    [SFFT_RODFT11] = "rodft11", NULL};
static const char *const placementNames[] = {"out-of-place", "in-place", NULL};
static const char *const rigourNames[] = {
    [Estimated] = "estimate", [MeasuredInHaste] = "measure-in-haste",
    [Measured] = "measure",   [PatientInHaste] = "patient-in-haste",
    [Patient] = "patient",    NULL};

void printAxis(FILE *file, sfft_axis axis) {
  fprintf(file, " (%td %td %td)", axis.count, axis.in_stride, axis.out_stride);
}

void printProblem(FILE *file, const sfft_problem *problem) {
  fputs(transformNames[problem->transform], file);
  printAxis(file, problem->axis);
  printAxis(file, problem->loops[0]);
  printAxis(file, problem->loops[1]);
  fprintf(file, " %s", placementNames[problem->in_place]);
}

static void printEntry(const Entry *entry, void *file) {
  fputs("  (", file);
  printProblem(file, &entry->question.problem);
  fprintf(file, " %d %s \"%s\")\n", entry->question.threads,
          rigourNames[entry->rigour], entry->recipe);
}

static void printWisdom(FILE *file, void *unused) {
  fputs("(" FORMAT_NAME " " FORMAT_VERSION " " PRECISION_NAME "\n", file);
  visitEntries(printEntry, file);
  fputs(")\n", file);
}

char *printToString(void (*print)(FILE *file, void *data), void *data) {
  char *text = NULL;
  size_t size;
  FILE *file = open_memstream(&text, &size);
  if (!file)
    return NULL;
  print(file, data);
  bool failed = ferror(file);
  if (fclose(file) || failed) {
    free(text);
    return NULL;
  }
  return text;
}

// The other exports start from the string, so that the store is not locked
// while a callback or a slow file has its turn.
char *API(export_wisdom_to_string)(void) {
  return printToString(printWisdom, NULL);
}

void API(export_wisdom)(API(write_char_func) put, void *data) {
  char *text = API(export_wisdom_to_string)();
  for (const char *c = text; c && *c; ++c)
    put(*c, data);
  free(text);
}

static bool writeWisdom(FILE *file) {
  char *text = API(export_wisdom_to_string)();
  bool written = text && fputs(text, file) != EOF;
  free(text);
  return written;
}

void API(export_wisdom_to_file)(FILE *file) {
  if (file)
    writeWisdom(file);
}

int API(export_wisdom_to_filename)(const char *path) {
  FILE *file = path ? fopen(path, "w") : NULL;
  if (!file)
    return 0;
  bool written = writeWisdom(file);
  return !fclose(file) && written;
}

typedef struct {
  API(read_char_func) get;
  void *data;
  /// The character that is looked at, or EOF.
  int next;
  char word[MaxRecipeLength + 1];
} Reader;

static void advance(Reader *reader) {
  // A callback may pass on plain chars, which can be negative.
  int c = reader->get(reader->data);
  reader->next = c == EOF ? EOF : (unsigned char)c;
}

/// Whether `c` comes after any white space. It is not consumed.
static bool sees(Reader *reader, int c) {
  while (reader->next == ' ' || reader->next == '\t' || reader->next == '\r' ||
         reader->next == '\n')
    advance(reader);
  return reader->next == c;
}

static bool consume(Reader *reader, int c) {
  if (!sees(reader, c))
    return false;
  advance(reader);
  return true;
}

/// Reads printable characters, up to one of the `stops`, into the word.
static bool readUntil(Reader *reader, const char *stops) {
  size_t length = 0;
  for (; reader->next >= ' ' && reader->next <= '~' &&
         !strchr(stops, reader->next);
       advance(reader)) {
    if (length == MaxRecipeLength)
      return false;
    reader->word[length++] = (char)reader->next;
  }
  reader->word[length] = '\0';
  return true;
}

static bool readWord(Reader *reader) {
  return !sees(reader, EOF) && readUntil(reader, " ()\"") && reader->word[0];
}

static bool readKeyword(Reader *reader, const char *keyword) {
  return readWord(reader) && !strcmp(reader->word, keyword);
}

static bool readName(Reader *reader, const char *const *names, int *index) {
  if (!readWord(reader))
    return false;
  for (*index = 0; names[*index]; ++*index)
    if (!strcmp(reader->word, names[*index]))
      return true;
  return false;
}

static bool readNumber(Reader *reader, ptrdiff_t *number) {
  if (!readWord(reader))
    return false;
  char *end;
  errno = 0;
  *number = strtol(reader->word, &end, 10);
  return !errno && !*end;
}

static bool readAxis(Reader *reader, sfft_axis *axis) {
  return consume(reader, '(') && readNumber(reader, &axis->count) &&
         axis->count > 0 && readNumber(reader, &axis->in_stride) &&
         readNumber(reader, &axis->out_stride) && consume(reader, ')');
}

static Entry *readEntry(Reader *reader) {
  Question question;
  sfft_problem *problem = &question.problem;
  int transform, placement, rigour;
  ptrdiff_t threads;
  bool valid =
      consume(reader, '(') && readName(reader, transformNames, &transform) &&
      readAxis(reader, &problem->axis) &&
      readAxis(reader, &problem->loops[0]) &&
      readAxis(reader, &problem->loops[1]) &&
      readName(reader, placementNames, &placement) &&
      readNumber(reader, &threads) && threads > 0 && threads <= INT_MAX &&
      readName(reader, rigourNames, &rigour) && consume(reader, '"') &&
      readUntil(reader, "\"") && reader->next == '"' && consume(reader, '"') &&
      consume(reader, ')');
  if (!valid)
    return NULL;
  problem->transform = transform;
  problem->in_place = placement;
  question.threads = (int)threads;
  return createEntry(&question, rigour, reader->word);
}

static bool readHeader(Reader *reader) {
  // Editors on Windows begin a file with a byte-order mark.
  if (consume(reader, 0xEF) &&
      !(consume(reader, 0xBB) && consume(reader, 0xBF)))
    return false;
  return consume(reader, '(') && readKeyword(reader, FORMAT_NAME) &&
         readKeyword(reader, FORMAT_VERSION) &&
         readKeyword(reader, PRECISION_NAME);
}

int API(import_wisdom)(API(read_char_func) get, void *data) {
  Reader reader = {get, data, ' '};
  if (!readHeader(&reader))
    return 0;
  // Nothing is read beyond the last bracket, as other data may follow it.
  Entry *list = NULL, **end = &list;
  for (; !sees(&reader, ')'); end = &(*end)->next) {
    *end = readEntry(&reader);
    if (!*end) {
      destroyEntries(list);
      return 0;
    }
  }
  return storeEntries(list);
}

static int getFromString(void *data) {
  const unsigned char **cursor = (const unsigned char **)data;
  return **cursor ? *(*cursor)++ : EOF;
}

int API(import_wisdom_from_string)(const char *text) {
  const unsigned char *cursor = (const unsigned char *)text;
  return text && API(import_wisdom)(getFromString, (void *)&cursor);
}

static int getFromFile(void *file) { return getc(file); }

int API(import_wisdom_from_file)(FILE *file) {
  return file && API(import_wisdom)(getFromFile, file);
}

int API(import_wisdom_from_filename)(const char *path) {
  FILE *file = path ? fopen(path, "r") : NULL;
  int imported = API(import_wisdom_from_file)(file);
  if (file)
    fclose(file);
  return imported;
}

int API(import_system_wisdom)(void) {
  return API(import_wisdom_from_filename)(SYSTEM_WISDOM);
}
