//===- Syntax.h - The tree of a C or C++ file -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_C_SYNTAX_H
#define SPIRAL_C_SYNTAX_H

#include "Support/LLVM.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <deque>
#include <map>

namespace spiral::c {

/// Bytes of a file.
struct Span {
  bool contains(Span other) const {
    return begin <= other.begin && other.end <= end;
  }
  auto operator<=>(const Span &) const = default;

  unsigned begin = 0, end = 0;
};

struct Type {
  /// A `std::array` is an Array, and a `std::vector` a Vector.
  enum class Kind : uint8_t {
    Integer,
    Floating,
    Pointer,
    Array,
    Vector,
    Other
  };

  bool isInteger() const { return kind == Kind::Integer; }
  bool isNumber() const { return isInteger() || kind == Kind::Floating; }
  bool isScalar() const { return isNumber() || kind == Kind::Pointer; }
  /// A declaration of `name`, without qualifiers.
  std::string declare(StringRef name) const;

  Kind kind = Kind::Other;
  /// Without qualifiers: as written, and with typedefs resolved.
  std::string spelling, canonical;
  /// Where a declared name goes in the spelling.
  size_t namePosition = 0;
  /// Of a number, or of each part of a complex one.
  unsigned bits = 0;
  bool isSigned = false, isConst = false, isVolatile = false,
       isRestrict = false;
  const Type *element = nullptr;
  /// Of an array of fixed size.
  std::optional<int64_t> count;
};

struct Node;

struct Variable {
  std::string name;
  /// Of the object, if it is a reference.
  const Type *type = nullptr;
  /// Whether each entry of its scope makes a new one.
  bool isAutomatic = false;
  bool isParameter = false, isReference = false, isThreadLocal = false;
  /// Whether it can be reached other than by its name in one function.
  bool escapes = false;
  /// Whether it is changed after its declaration.
  bool isAssigned = false;
  /// Null unless a statement declares it.
  const Node *declarator = nullptr;
  std::vector<const Node *> uses;
};

/// A statement or an expression, after macros are expanded. Implicit
/// conversions have no node.
struct Node {
  enum class Kind : uint8_t {
    Block,
    For,         // initialisation, condition, increment, body
    OtherLoop,   // its parts, then the body
    If,          // condition, then, and perhaps else
    Switch,      // condition, body
    Declaration, // declarators
    Evaluation,  // an expression
    Jump,        // `text` is break, continue, return or goto
    Label,       // `text` is its name, or empty for a case; the statement
    Empty,       // also an absent part of a For
    OtherStatement,

    Declarator, // the sizes of a variable-length array, then the initialiser
    Literal,    // `value` is set for integers
    Macro,      // or any name for a constant integer; `value` if that is known
    Reference,  // `value` is set for a constant
    Parentheses,
    Prefix,
    Postfix,
    Binary,
    Assignment, // simple or compound
    Conditional,
    Subscript, // array or pointer, index
    Member,    // `text` starts with . or ->
    Cast,
    Call, // arguments; `text` is the callee's name
    List, // the values in braces; `text` is "designated" if any is
    OtherExpression,
  };

  bool is(Kind k) const { return kind == k; }
  bool is(Kind k, StringRef t) const { return kind == k && text == t; }
  bool isStatement() const { return kind <= Kind::OtherStatement; }
  bool isLoop() const { return is(Kind::For) || is(Kind::OtherLoop); }
  const Node &operator[](size_t n) const { return *children[n]; }
  const Node &getBody() const { return *children.back(); }
  const Node &stripParentheses() const;
  /// Whether `node` is this one or below it.
  bool contains(const Node &node) const;

  /// Visits this node and all below it, in the order of the source.
  void walk(function_ref<void(const Node &)> visit) const;
  /// The first of those for which `holds`, or null.
  const Node *find(function_ref<bool(const Node &)> holds) const;

  Kind kind = Kind::Empty;
  /// An operator or a name.
  std::string text;
  const Type *type = nullptr;
  const Variable *variable = nullptr;
  std::optional<int64_t> value;
  /// Its text, or else the use of the macro that it is a part of. That of a
  /// statement includes the semicolon.
  Span span;
  bool isSpelled = false;
  /// Whether it can be an operand without parentheses.
  bool isPrimary = false;
  /// A Call whose result depends on the arguments alone, without side effects.
  bool isPure = false;
  /// A pure Call that returns, whatever its arguments.
  bool isTotal = false;
  /// A Member of a union, or a bit-field.
  bool sharesStorage = false;
  bool hasInitializer = false;
  /// A Declaration of a type or of enumerators, whose uses have no nodes.
  bool declaresType = false;
  const Node *parent = nullptr;
  SmallVector<const Node *, 2> children;
};

using Kind = Node::Kind;

struct Definition {
  const Node *body;
  const Type *result;
  std::vector<const Variable *> parameters;
  /// Whether a call means the body and no more: the function has a prototype of
  /// fixed types, and no attribute but hints.
  bool isPlain;
};

/// A line of the preprocessor.
struct Directive {
  bool isPragma() const { return !words.empty() && words[0] == "pragma"; }

  /// From the `#` to the end of the line, without that.
  Span span;
  /// The tokens after the `#`.
  std::vector<std::string> words;
  /// False where an `#if` rules it out.
  bool isActive = true;
};

/// A parsed file. Headers contribute types and macros alone.
class File {
public:
  /// Parses `text` as if it stood at `path`, whose extension gives the
  /// language. The error is Clang's first, with its place. Undeclared names are
  /// left to the caller.
  static llvm::Expected<std::unique_ptr<File>>
  parse(StringRef path, std::string text, ArrayRef<std::string> flags);

  StringRef getText(Span span) const {
    return StringRef(text).slice(span.begin, span.end);
  }
  unsigned getLine(unsigned offset) const;
  /// As in `gemm.c:12:3`.
  std::string getPlace(unsigned offset) const;

  /// C for an expression that has no Other part, with the macros that can stay.
  std::string spell(const Node &expression) const;
  /// The same, in parentheses if an operator could tear it apart.
  std::string spellOperand(const Node &expression) const;

  /// The blanks, comments and directives between a node and the token before.
  Span getLead(const Node &node) const;
  SmallVector<const Directive *> getDirectives(Span span) const;

  /// The tokens in `span` that are `name`, other than as a member.
  SmallVector<Span> findName(StringRef name, Span span) const;

  std::string path, text;
  bool isCxx = false;
  /// The bodies of the functions.
  std::vector<const Node *> bodies;
  /// Those functions by name, for C alone.
  llvm::StringMap<Definition> definitions;
  /// The tokens that are compiled, the comments and the directives, in order.
  std::vector<Span> tokens, comments;
  std::vector<Directive> directives;
  /// Uses of macros with `#` or `##`, whose arguments are more than code.
  std::vector<Span> quotations;
  /// Clang's errors about undeclared names, by offset.
  std::map<unsigned, std::string> undeclared;
  /// Every name in the file and in its headers, and those that are macros.
  llvm::StringSet<> identifiers, macros;

  std::deque<Node> nodes;
  std::deque<Type> types;
  std::deque<Variable> variables;
};

/// A text that two expressions share exactly if they have the same operators
/// and variables, parentheses aside.
std::string getKey(const Node &expression);

/// The outermost statements of `code` that lie within `span`.
SmallVector<const Node *> findStatements(const Node &code, Span span);

/// The statements of a block, with those of nested blocks in their place and
/// without empty ones. Any other statement stands for itself.
SmallVector<const Node *> flatten(const Node &statement);

} // namespace spiral::c

#endif // SPIRAL_C_SYNTAX_H
