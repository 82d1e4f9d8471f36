//===- Values.h - The data of a Locus program -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_LANGUAGE_VALUES_H
#define SPIRAL_LIB_LOCUS_LANGUAGE_VALUES_H

#include "Support/LLVM.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SMLoc.h"
#include "llvm/Support/StringSaver.h"

#include <deque>
#include <variant>

namespace spiral::locus::language {

/// While points are counted, some decisions are left open. A taint is the
/// position of the earliest one on which a value depends.
using Taint = uint32_t;
inline constexpr Taint untainted = UINT32_MAX;

struct Container;

/// None, a truth value, a number, a string, or a reference to a container.
struct Datum {
  bool isNone() const { return data.index() == 0; }
  bool isFloat() const { return std::holds_alternative<double>(data); }
  /// True and False count as 1 and 0.
  std::optional<int64_t> getInteger() const;
  std::optional<double> getNumber() const;
  const StringRef *getString() const { return std::get_if<StringRef>(&data); }
  Container *getContainer() const;
  /// A list or a tuple.
  Container *getSequence() const;
  Container *getDict() const;
  bool isTrue() const;
  /// As in "a list".
  StringRef describeType() const;

  Datum with(Taint other) const { return {data, std::min(taint, other)}; }

  std::variant<std::monostate, bool, int64_t, double, StringRef, Container *>
      data;
  /// Of a container, this covers which one it is. Items have their own.
  Taint taint = untainted;
};

struct Container {
  enum Kind : uint8_t { List, Tuple, Dict };

  Kind kind;
  bool isGlobal;
  std::vector<Datum> items;
  /// The keys of a dictionary's items, and their positions by their spelling.
  std::vector<Datum> keys;
  llvm::StringMap<size_t> positions;
};

/// Why a program was not read or run to its end.
struct Failure {
  enum Kind : uint8_t { Mistake, Exhaustion, EmptyRange, RefusedStep };

  SMLoc loc;
  std::string message;
  Kind kind = Mistake;
};

/// `text` as a string literal on one line.
std::string quote(StringRef text);
/// The shortest literal that is read as `number`.
std::string spellFloat(double number);

/// Owns the data of one run, and bounds its time and memory by one measure of
/// work: a unit is an operation, or 8 bytes. Only the first failure is kept.
/// After it every operation returns at once with some value, so callers need to
/// check only before they loop.
class Runtime {
public:
  static constexpr int64_t maxWork = 50'000'000;
  static constexpr int64_t maxLength = 1'000'000;
  static constexpr int maxNesting = 64;

  Datum fail(const Twine &message, Failure::Kind kind = Failure::Mistake);
  /// These return whether the run goes on.
  bool spend(int64_t amount);
  bool checkLength(double length);
  /// Notes that the current operation looks at `value`, which lies within
  /// `depth` containers.
  bool read(const Datum &value, int depth = 0);

  /// The result of `operation`, tainted by all that it reads.
  Datum track(SMLoc loc, function_ref<Datum()> operation);
  /// The taint of all that `action` reads.
  Taint watch(SMLoc loc, function_ref<void()> action);

  Datum makeFloat(double number);
  Datum makeString(StringRef text);
  Datum make(Container::Kind kind, std::vector<Datum> items = {});
  /// The list of `first`, `first + step`, and so on as far as `last`.
  Datum makeProgression(int64_t first, int64_t last, int64_t step);

  int64_t expectInteger(const Datum &value);
  double expectNumber(const Datum &value);
  StringRef expectString(const Datum &value);
  /// The items of a sequence, keys of a dictionary or characters of a string.
  std::vector<Datum> getItems(const Datum &value);

  /// As a literal.
  std::string spell(const Datum &value);
  /// Like `spell`, but a string stands for itself.
  std::string show(const Datum &value);
  llvm::json::Value toJSON(const Datum &value, int depth = 0);
  Datum fromJSON(const llvm::json::Value &value, int depth = 0);

  bool equals(const Datum &a, const Datum &b, int depth = 0);
  bool isLess(const Datum &a, const Datum &b, int depth = 0);
  Datum applyUnary(StringRef op, const Datum &a);
  Datum applyBinary(StringRef op, const Datum &a, const Datum &b);
  /// Like `text.find`, at its price.
  size_t findText(StringRef text, StringRef part);

  /// Of a sequence or a string.
  int64_t getLength(const Datum &whole);
  std::optional<size_t> findKey(const Container &dict, const Datum &key);
  /// The position of an item that must exist. Indices below 0 count backwards.
  std::optional<size_t> locate(const Datum &whole, const Datum &index);
  Datum getItem(const Datum &whole, const Datum &index);
  Datum getSlice(const Datum &whole, const Datum &begin, const Datum &end);
  void setItem(const Datum &whole, const Datum &index, const Datum &item);
  /// The list or dictionary `whole`, which is about to change, or else null.
  Container *modify(const Datum &whole);

  /// Where the current operation is.
  SMLoc here;
  bool isStopped = false;
  std::optional<Failure> failure;
  int64_t work = 0;
  /// Whether the CodeRegs have begun, and one has changed a global container.
  bool isInRegion = false, hasChangedGlobal = false;

private:
  void print(const Datum &value, std::string &text, int depth);

  Taint seen = untainted;
  llvm::BumpPtrAllocator strings;
  std::deque<Container> containers;
};

/// A predefined function, or a method, whose first argument is its object.
struct Builtin {
  static ArrayRef<Builtin> getFunctions();
  static ArrayRef<Builtin> getMethods();

  StringRef name;
  /// How many arguments stand in the parentheses.
  size_t least, most;
  Datum (*call)(Runtime &, ArrayRef<Datum>);
  /// Whether it changes its object.
  bool modifies = false;
};

} // namespace spiral::locus::language

#endif // SPIRAL_LIB_LOCUS_LANGUAGE_VALUES_H
