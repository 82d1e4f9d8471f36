//===- Printer.cpp - From terms to text -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Function.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace spiral;
using namespace spiral::stml;

//===----------------------------------------------------------------------===//
// Expressions
//===----------------------------------------------------------------------===//

constexpr int assigning = 2, choosing = 3, prefixed = 14, primary = 15;

int stml::getPrecedence(StringRef op) {
  return llvm::StringSwitch<int>(op)
      .Case(",", 1)
      .Cases(
          {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="},
          assigning)
      .Case("?", choosing)
      .Case("||", 4)
      .Case("&&", 5)
      .Case("|", 6)
      .Case("^", 7)
      .Case("&", 8)
      .Cases({"==", "!="}, 9)
      .Cases({"<", "<=", ">", ">="}, 10)
      .Cases({"<<", ">>"}, 11)
      .Cases({"+", "-"}, 12)
      .Cases({"*", "/", "%"}, 13)
      .Default(0);
}

static int getPrecedence(const Term &term) {
  if (term.isSpelled && term.isPrimary)
    return primary;
  switch (term.kind) {
  case Kind::Binary:
  case Kind::Assignment:
    return getPrecedence(term.text);
  case Kind::Conditional:
    return choosing;
  case Kind::Prefix:
  case Kind::Cast:
    return prefixed;
  case Kind::Postfix:
    // It may be spelled as an assignment.
    return term.isSpelled ? assigning : primary;
  case Kind::Macro:
  case Kind::OtherExpression:
    return term.isPrimary ? primary : assigning;
  default:
    return primary;
  }
}

std::string Printer::print(const Term &term, int precedence) const {
  int own = ::getPrecedence(term);
  if (own < precedence)
    return "(" + print(term) + ")";
  if (term.isSpelled || term.is(Kind::OtherExpression))
    return file.getText(term.span).str();
  auto printAll = [&] {
    return llvm::join(llvm::map_range(term.children,
                                      [&](const Node *part) {
                                        return print(as(*part), assigning);
                                      }),
                      ", ");
  };
  switch (term.kind) {
  case Kind::Prefix:
    return term.text +
           print(term[0], term[0].is(Kind::Prefix) ? primary : prefixed);
  case Kind::Postfix:
  case Kind::Member:
    return print(term[0], primary) + term.text;
  case Kind::Binary: {
    // Compilers warn of a sum within a shift, and the like.
    auto operand = [&](size_t n) {
      bool isUnclear = own >= 4 && own <= 11 && own != 10 && own != 9 &&
                       own != 5 && term[n].is(Kind::Binary) &&
                       term[n].text != term.text &&
                       !(own == 4 && ::getPrecedence(term[n]) > 8);
      return print(term[n], isUnclear ? prefixed : own + n);
    };
    return operand(0) + (own == 1 ? "" : " ") + term.text + " " + operand(1);
  }
  case Kind::Assignment:
    return print(term[0], prefixed) + " " + term.text + " " +
           print(term[1], assigning);
  case Kind::Conditional:
    return print(term[0], choosing + 1) + " ? " + print(term[1], assigning) +
           " : " + print(term[2], choosing);
  case Kind::Subscript:
    return print(term[0], primary) + "[" + print(term[1]) + "]";
  case Kind::Cast:
    return "(" + term.type->spelling + ")" + print(term[0], prefixed);
  case Kind::Call:
    return term.text + "(" + printAll() + ")";
  case Kind::List:
    return "{" + printAll() + "}";
  default:
    return term.text;
  }
}

std::string Printer::quote(const Node &node) const {
  constexpr size_t longest = 60;
  const Term &term = as(node);
  SmallVector<StringRef> words;
  std::string text =
      term.isStatement() ? printStatement(term, "") : print(term);
  llvm::SplitString(text, words);
  text = llvm::join(words, " ");
  return "'" +
         (text.size() > longest ? text.substr(0, longest) + "..." : text) + "'";
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

StringRef Printer::getIndent(unsigned offset) const {
  StringRef line =
      StringRef(file.text).substr(file.getText({0, offset}).rfind('\n') + 1);
  return line.take_while([](char c) { return c == ' ' || c == '\t'; });
}

/// One level of indentation is that of the first statement of a function.
StringRef Printer::getUnit() const {
  for (const Node *body : file.bodies)
    if (!body->children.empty())
      if (StringRef indent = getIndent((*body)[0].span.begin);
          indent.consume_front(getIndent(body->span.begin)) && !indent.empty())
        return indent;
  return "  ";
}

static std::string reindent(StringRef text, StringRef from, StringRef to) {
  // Within a literal, blanks at the start of a line count.
  if (from == to || text.contains("\\\n") || text.contains("\\\r") ||
      text.contains("R\""))
    return text.str();
  std::string result;
  SmallVector<StringRef> lines;
  text.split(lines, '\n');
  for (auto [n, line] : llvm::enumerate(lines)) {
    StringRef rest = line;
    bool moves = n > 0 && !line.trim().empty() && !line.starts_with("#") &&
                 rest.consume_front(from);
    result += (Twine(n > 0 ? "\n" : "") + (moves ? to : "") + rest).str();
  }
  return result;
}

/// Whether an `else` after it would become its own.
static bool endsInOpenIf(const Term &term) {
  if (term.is(Kind::Block))
    return !term.hasBraces && term.children.size() == 1 &&
           endsInOpenIf(term[0]);
  return (term.is(Kind::If) && term.children.size() == 2) ||
         (term.isOpaque && !term.is(Kind::Evaluation)) ||
         ((term.is(Kind::If) || term.isLoop()) && endsInOpenIf(term.getBody()));
}

std::string Printer::printLead(const Term &statement, StringRef indent) const {
  std::string lead;
  if (const Notes *notes = statement.notes) {
    lead = notes->followsBlankLine ? "\n" : "";
    for (c::Span comment : notes->before)
      lead += ("\n" + indent + file.getText(comment)).str();
    for (StringRef pragma : notes->pragmas)
      lead += ("\n" + indent + pragma).str();
  }
  return (lead + "\n" + indent).str();
}

/// The statements of a block and all around them, in place of `span`.
std::string Printer::printList(const Term &block, c::Span span,
                               StringRef outer) const {
  Terms old = block.source ? block.source->children : Terms();
  std::string indent = (outer + getUnit()).str();
  if (!old.empty() &&
      file.getText({span.begin, old[0]->span.begin}).contains('\n') &&
      file.text[old[0]->span.begin] != '#')
    indent = getIndent(old[0]->span.begin);

  // Between statements that were neighbours, the text stays.
  llvm::DenseMap<const Notes *, size_t> places;
  for (auto [n, statement] : llvm::enumerate(old))
    places[as(*statement).notes] = n + 1;
  std::string text;
  std::optional<size_t> previous =
      block.source ? std::optional<size_t>(0) : std::nullopt;
  auto getGap = [&](unsigned end) {
    return file.getText(
        {*previous ? old[*previous - 1]->span.end : span.begin, end});
  };
  std::string trail;
  for (const Node *node : block.children) {
    const Term &statement = as(*node);
    size_t place = places.lookup(statement.notes);
    if (place > 0 && previous == place - 1) {
      unsigned begin = old[place - 1]->span.begin;
      (text += getGap(begin)) += printStatement(statement, getIndent(begin));
    } else {
      std::string lead = printLead(statement, indent);
      text += trail + (text.empty() && StringRef(lead).starts_with("\n\n")
                           ? lead.substr(1)
                           : lead);
      text += printStatement(statement, indent);
    }
    previous = place > 0 ? std::optional(place) : std::nullopt;
    trail.clear();
    for (c::Span comment : statement.notes ? ArrayRef(statement.notes->after)
                                           : ArrayRef<c::Span>())
      (trail += " ") += file.getText(comment);
  }
  if (previous == old.size() && (block.hasBraces || block.children.size() == 1))
    return text += getGap(span.end);
  text += trail;
  for (c::Span comment :
       block.notes ? ArrayRef(block.notes->within) : ArrayRef<c::Span>())
    text += ("\n" + Twine(indent) + file.getText(comment)).str();
  return (text + "\n" + outer).str();
}

/// Without braces it starts with the blanks before its statement.
std::string Printer::printBlock(const Term &block, StringRef indent) const {
  if (block.isSpelled)
    return file.getText(block.span).str();
  c::Span span = block.span;
  if (block.hasBraces)
    return "{" + printList(block, {span.begin + 1, span.end - 1}, indent) + "}";
  std::string list = printList(block, span, indent);
  bool isBare =
      block.children.size() == 1 && !block[0].is(Kind::Declaration) &&
      !block[0].is(Kind::Block) &&
      !(block[0].notes && !block[0].notes->after.empty()) &&
      !(block.notes && !block.notes->within.empty()) &&
      (!endsInOpenIf(block) || (block.source && endsInOpenIf(*block.source)));
  if (isBare)
    return StringRef(list).rtrim().str();
  return (" {" + StringRef(list).rtrim() + "\n" + indent + "}").str();
}

std::string Printer::printDeclaration(const Term &declaration) const {
  const Term &name = declaration[0];
  std::string declarator = name.text;
  for (const Node *size : Terms(name.children).drop_back(name.hasInitializer))
    declarator += "[" + print(as(*size)) + "]";
  std::string text = name.type->declare(declarator);
  return name.hasInitializer ? text + " = " + print(name.getBody(), assigning)
                             : text;
}

std::string Printer::printNew(const Term &term, StringRef indent) const {
  auto body = [&](size_t n) {
    if (term[n].source && !term[n].hasBraces)
      return " {" + printList(term[n], {}, indent) + "}";
    return (term[n].hasBraces ? " " : "") + printStatement(term[n], indent);
  };
  auto part = [&](size_t n) {
    return term[n].is(Kind::Empty)          ? std::string()
           : !term[n].is(Kind::Declaration) ? print(term[n])
           : term[n].source || term[n].isSpelled
               ? StringRef(printStatement(term[n], "")).rtrim(';').str()
               : printDeclaration(term[n]);
  };
  switch (term.kind) {
  case Kind::For:
    return "for (" + part(0) + "; " + part(1) + "; " + part(2) + ")" + body(3);
  case Kind::OtherLoop:
    return term.text == "do" ? "do" + body(1) + " while (" + part(0) + ");"
                             : "while (" + part(0) + ")" + body(1);
  case Kind::If: {
    std::string text = "if (" + part(0) + ")" + body(1);
    if (term.children.size() == 3)
      text += (text.back() == '}' ? " else" : "\n" + indent.str() + "else") +
              body(2);
    return text;
  }
  case Kind::Declaration:
    return printDeclaration(term) + ";";
  case Kind::Jump:
    return term.text + (term.children.empty() ? "" : " " + part(0)) + ";";
  default:
    return term.children.empty() ? ";" : part(0) + ";";
  }
}

void Printer::splice(const Term &term, const Term &source, StringRef indent,
                     c::Edits &edits) const {
  if (&term == &source)
    return;
  if (term.is(Kind::Block))
    return edits.replace(source.span, printBlock(term, indent));
  if (!term.isStatement() && !term.is(Kind::Declarator))
    return edits.replace(source.span, print(term, assigning));
  if (term.is(Kind::Declarator))
    edits.replace(source.span, term.text);
  for (auto [part, old] : llvm::zip_equal(term.children, source.children))
    splice(as(*part), as(*old), indent, edits);
}

std::string Printer::printStatement(const Term &term, StringRef indent) const {
  if (!term.source && !term.isSpelled)
    return term.is(Kind::Block) ? printBlock(term, indent)
                                : printNew(term, indent);
  StringRef old = getIndent(term.span.begin);
  c::Edits edits;
  if (!term.isSpelled)
    splice(term, *term.source, old, edits);
  std::string text = edits.apply(file.text, term.span);
  if (term.notes && !term.is(Kind::Block))
    for (c::Span comment : llvm::reverse(term.notes->within))
      if (!StringRef(text).contains(file.getText(comment)))
        text.insert(0, (file.getText(comment) + "\n" + old).str());
  return reindent(text, old, indent);
}

std::string Printer::printBody(const Term &body) const {
  if (body.isSpelled)
    return file.getText(body.span).str();
  std::string text = printList(body, body.span, getIndent(body.span.end));
  if (!StringRef(file.text).split('\n').first.ends_with("\r"))
    return text;
  std::string converted;
  for (char letter : text)
    converted += letter == '\n' && !StringRef(converted).ends_with("\r")
                     ? "\r\n"
                     : StringRef(&letter, 1);
  return converted;
}

std::string Printer::printLines(Terms statements) const {
  std::string text;
  for (const Node *statement : statements)
    text += printLead(as(*statement), "") + printStatement(as(*statement), "");
  llvm::erase(text, '\r');
  return StringRef(text).trim().str();
}
