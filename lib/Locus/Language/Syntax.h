//===- Syntax.h - The text and the tree of a program ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_LANGUAGE_SYNTAX_H
#define SPIRAL_LIB_LOCUS_LANGUAGE_SYNTAX_H

#include "Locus/Modules.h"
#include "Values.h"

#include "llvm/Support/SourceMgr.h"

namespace spiral::locus::language {

/// An expression, a statement or a definition. The comments give its children.
struct Node {
  enum Kind : uint8_t {
    Literal,
    Name,
    List,
    Tuple,
    Dict,       // entries, each a Keyword or a Tuple of key and value
    Range,      // least, most, [step]
    Unary,      // operand
    Binary,     // left, right
    Logical,    // left, right
    Comparison, // first, and a Unary for each further operator and operand
    Index,      // whole, index
    Slice,      // whole, begin, end
    Member,     // object
    Keyword,    // value, which a parameter without a default lacks
    Call,       // callee, arguments...
    // What the checker makes of a Call. Only a method keeps its object.
    FunctionCall,
    OperationCall,
    BuiltinCall,
    Construct,

    Either,   // alternatives...
    Optional, // statement
    Assign,   // target, value; the text is the operator of `+=` and the like
    Body,     // statements...
    Block,    // the same, with a scope of their own
    If,       // condition, body, condition, body, ..., [body]
    For,      // start, condition, advance, body
    ForIn,    // target, items, body
    Return,   // value
    Break,
    Continue,
    Print, // values...

    Def,     // parameters..., body
    OptSeq,  // the same
    Query,   // the same
    CodeReg, // body
    Search,  // body
    Module,  // body
    Import,
    Extern, // name
  };

  const Node &operator[](size_t n) const { return *children[n]; }
  bool isFunction() const { return kind >= Def && kind <= Query; }

  Kind kind;
  SMLoc loc;
  /// Its name or its operator.
  StringRef text;
  std::vector<Node *> children;
  Datum literal;
  unsigned height = 1;
  /// The variable or parameter that receives this value, if one does.
  StringRef label;

  // The checker fills in the rest.

  /// The global variable that a Name means unless there is a local one.
  StringRef global;
  const Node *function = nullptr;
  const Operation *operation = nullptr;
  const Builtin *builtin = nullptr;
  /// The parameter that each argument is for.
  std::vector<StringRef> parameters;
  /// Whether it does no more than yield a value, print and record steps.
  bool isPlain = true;
};

/// The files of a program, and the memory of their trees.
class Sources {
public:
  StringRef add(std::unique_ptr<llvm::MemoryBuffer> file);
  StringRef save(const Twine &text) { return saver.save(text); }
  Node *save(Node node) { return &nodes.emplace_back(std::move(node)); }

  /// As in `tune/gemm.locus:4:3`.
  StringRef getPlace(SMLoc loc);
  StringRef getPath(SMLoc loc) const;
  /// The absolute path of the folder of its file.
  StringRef getFolder(SMLoc loc) const;
  bool isInMainFile(SMLoc loc) const;

  std::string formatWarning(SMLoc loc, const Twine &message) const;
  llvm::Error toError(const Failure &failure) const;
  llvm::Error error(SMLoc loc, const Twine &message) const {
    return toError({loc, message.str()});
  }

private:
  llvm::SourceMgr manager;
  std::vector<std::string> folders;
  llvm::DenseMap<const char *, StringRef> places;
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver{allocator};
  std::deque<Node> nodes;
};

struct Token {
  enum Kind : uint8_t { Name, Literal, Symbol, End };

  SMLoc getLoc() const { return SMLoc::getFromPointer(text.begin()); }

  Kind kind;
  StringRef text;
  Datum literal;
};

/// `text` is a file of `sources`. The last token is an End.
llvm::Expected<std::vector<Token>> tokenize(Sources &sources, StringRef text);
/// The Body of a file.
llvm::Expected<Node *> parse(Sources &sources, StringRef text);

} // namespace spiral::locus::language

#endif // SPIRAL_LIB_LOCUS_LANGUAGE_SYNTAX_H
