//===- Reader.cpp - From the front end's tree to terms --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Function.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace spiral;
using namespace spiral::stml;

bool stml::isAnnotation(const c::Directive &line) {
  return line.isPragma() && line.isActive && line.words.size() > 1 &&
         llvm::is_contained({"stml", "polca", "def"},
                            StringRef(line.words[1]).lower());
}

/// Whether it is about the next statement, rather than the function or file.
static bool isAboutStatement(const c::Directive &line) {
  StringRef first = line.words.size() > 2 ? StringRef(line.words[2]) : "";
  return isAnnotation(line) && StringRef(line.words[1]).lower() != "def" &&
         !llvm::is_contained({"pure", "noalias"}, first.lower()) &&
         !(first == "def" && line.words.size() > 4);
}

/// Whether a compiler may apply it to the next statement.
static bool isAttached(const c::Directive &line) {
  return line.isPragma() && line.words.size() > 1 && !isAnnotation(line) &&
         !llvm::is_contained({"@", "scop", "endscop"}, line.words[1]);
}

namespace {
class Reader {
public:
  Reader(const c::File &file, Factory &factory,
         function_ref<bool(StringRef)> isPure)
      : file(file), factory(factory), isPure(isPure) {}

  const Term &readList(ArrayRef<const Node *> statements, c::Span span,
                       Term block);

private:
  const Term &readExpression(const Node &node);
  const Term &readIncrement(const Node &node);
  const Term &readBody(const Node &body);
  Term readStatement(const Node &node);
  Term readOpaque(ArrayRef<const Node *> nodes, c::Span span, bool isBarrier);
  bool isPlain(const Node &statement) const;
  SmallVector<c::Span, 1> getComments(c::Span span) const;
  SmallVector<const c::Directive *> getDirectives(c::Span span) const;
  Term copy(const Node &node);

  const c::File &file;
  Factory &factory;
  function_ref<bool(StringRef)> isPure;
  /// Loops that each declare an `int i` get one variable, as if they shared it.
  std::map<std::pair<std::string, std::string>, const c::Variable *> counters;
  llvm::DenseMap<const c::Variable *, const c::Variable *> shared;
};
} // namespace

SmallVector<c::Span, 1> Reader::getComments(c::Span span) const {
  auto from =
      std::ranges::lower_bound(file.comments, span.begin, {}, &c::Span::begin);
  return {from, std::ranges::lower_bound(file.comments, span.end, {},
                                         &c::Span::begin)};
}

SmallVector<const c::Directive *> Reader::getDirectives(c::Span span) const {
  return span.begin < span.end ? file.getDirectives(span)
                               : SmallVector<const c::Directive *>();
}

Term Reader::copy(const Node &node) {
  Term term;
  static_cast<Node &>(term) = node;
  term.children.clear();
  if (const c::Variable *same = shared.lookup(node.variable))
    term.variable = same;
  return term;
}

const Term &Reader::readExpression(const Node &outer) {
  const Node &node = outer.stripParentheses();
  if (node.isStatement())
    return factory.add(readOpaque(&node, node.span, /*isBarrier=*/false));
  Term term = copy(node);
  for (const Node *child : node.children)
    term.children.push_back(&readExpression(*child));
  bool startsWithOperand =
      llvm::is_contained({Kind::Binary, Kind::Assignment, Kind::Conditional,
                          Kind::Postfix, Kind::Subscript, Kind::Member},
                         node.kind);
  term.isOpaque =
      !node.is(Kind::Declarator) &&
      (!node.isSpelled || node.is(Kind::OtherExpression) ||
       node.is(Kind::List) ||
       (startsWithOperand && node[0].span.begin != node.span.begin) ||
       !llvm::all_of(node.children, std::mem_fn(&Node::isSpelled)));
  for (const Node *around = &node; !term.isSpelled && around != &outer;) {
    around = around->parent;
    term.span = around->span;
    term.isSpelled = term.isPrimary = around->isSpelled;
  }
  // A bit-field has neither the range nor the promotions of its type.
  if (node.sharesStorage)
    term.type = &factory.getUnknownType();
  term.isPure |= node.is(Kind::Call) && isPure(node.text);
  return factory.add(std::move(term));
}

/// `++i`, `i += 1` and `i = i + 1` are all `i++` to a rule.
const Term &Reader::readIncrement(const Node &node) {
  const Term &term = readExpression(node);
  if (term.isOpaque || term.children.empty() || !term[0].is(Kind::Reference))
    return term;
  const Term &sum = term.is(Kind::Assignment, "=") ? term[1] : term;
  bool isUnit = sum.children.size() == 2 &&
                sum[0].variable == term[0].variable &&
                sum[1].is(Kind::Literal, "1") && term.is(Kind::Assignment) &&
                (&sum == &term || sum.is(Kind::Binary)) &&
                llvm::is_contained({"+", "-", "+=", "-="}, sum.text);
  if (!isUnit && !term.is(Kind::Prefix, "++") && !term.is(Kind::Prefix, "--"))
    return term;
  Term usual = term;
  usual.kind = Kind::Postfix;
  usual.text = std::string(2, sum.text[0]);
  usual.children.truncate(1);
  return factory.add(std::move(usual));
}

/// Text that only moves as a whole. A barrier has all effects, and a label.
Term Reader::readOpaque(ArrayRef<const Node *> nodes, c::Span span,
                        bool isBarrier) {
  Term term = nodes.size() == 1 && !isBarrier ? copy(*nodes[0]) : Term();
  if (nodes.size() != 1 || isBarrier) {
    term.kind = Kind::OtherStatement;
    term.type = &factory.getUnknownType();
  }
  for (const Node *part :
       nodes.size() == 1 && !isBarrier ? nodes[0]->children : nodes)
    term.children.push_back(&readExpression(*part));
  if (isBarrier)
    term.children.push_back(&factory.make(Kind::Label, "#", {}));
  term.span = span;
  term.isSpelled = term.isOpaque = true;
  return term;
}

/// Whether each of its parts has a text of its own.
bool Reader::isPlain(const Node &node) const {
  if (!node.isSpelled || node.is(Kind::OtherLoop, "for") ||
      llvm::is_contained({Kind::Switch, Kind::Label, Kind::OtherStatement},
                         node.kind))
    return false;
  StringRef text = file.getText(node.span);
  if (node.is(Kind::Block))
    return text.starts_with("{") && text.ends_with("}");
  if (node.is(Kind::Declaration))
    return llvm::all_of(node.children, [](const Node *name) {
      return name->isSpelled && name->variable->isAutomatic &&
             !name->variable->isReference &&
             name->children.size() == size_t{name->hasInitializer} &&
             (!name->hasInitializer || name->getBody().isSpelled);
    });
  StringRef keyword = node.is(Kind::For)  ? "for"
                      : node.is(Kind::If) ? "if"
                                          : StringRef(node.text);
  return (keyword.empty() ||
          !file.findName(keyword, {node.span.begin,
                                   unsigned(node.span.begin + keyword.size())})
               .empty()) &&
         llvm::all_of(node.children, [](const Node *part) {
           return part->isSpelled || part->is(Kind::Empty);
         });
}

const Term &Reader::readBody(const Node &body) {
  Term block = copy(body);
  block.kind = Kind::Block;
  block.text.clear();
  block.hasBraces = body.is(Kind::Block) && isPlain(body) &&
                    getDirectives(file.getLead(body)).empty();
  if (block.hasBraces)
    return readList(body.children, {body.span.begin + 1, body.span.end - 1},
                    block);
  block.span.begin = file.getLead(body).begin;
  return readList(&body, block.span, block);
}

Term Reader::readStatement(const Node &node) {
  if (!isPlain(node) || node.declaresType)
    return readOpaque(&node, node.span,
                      node.declaresType || !getDirectives(node.span).empty());
  if (node.is(Kind::Block))
    return readList(node.children, {node.span.begin + 1, node.span.end - 1},
                    [&] {
                      Term block = copy(node);
                      block.hasBraces = true;
                      return block;
                    }());

  const c::Variable *counter = node.is(Kind::For) &&
                                       node[0].is(Kind::Declaration) &&
                                       node[0].children.size() == 1
                                   ? node[0][0].variable
                                   : nullptr;
  if (counter && !counter->escapes && !node.find([&](const Node &use) {
        return use.variable && use.variable != counter &&
               use.text == counter->name;
      }))
    shared[counter] =
        counters.try_emplace({counter->name, counter->type->spelling}, counter)
            .first->second;

  Term term = copy(node);
  size_t directives = getDirectives(node.span).size();
  for (auto [n, child] : llvm::enumerate(node.children)) {
    bool isBody = node.is(Kind::If)
                      ? n > 0
                      : node.isLoop() && child == node.children.back();
    const Term &part = isBody ? readBody(*child)
                       : child->is(Kind::Declaration)
                           ? factory.add(readStatement(*child))
                       : node.is(Kind::For) && n == 2 ? readIncrement(*child)
                                                      : readExpression(*child);
    directives -= isBody ? getDirectives(part.span).size() : 0;
    term.children.push_back(&part);
  }
  return directives == 0 ? term
                         : readOpaque(&node, node.span, /*isBarrier=*/true);
}

const Term &Reader::readList(ArrayRef<const Node *> statements, c::Span span,
                             Term block) {
  unsigned done = span.begin;
  auto append = [&](Term term, unsigned next) {
    Notes notes = term.notes ? *term.notes : Notes();
    notes.before = getComments({done, term.span.begin});
    for (const c::Directive *line : getDirectives({done, term.span.begin}))
      if (isAboutStatement(*line))
        notes.pragmas.push_back(file.getText(line->span).str());
      else
        notes.before.push_back(line->span);
    llvm::sort(notes.before);
    unsigned first =
        notes.before.empty() ? term.span.begin : notes.before[0].begin;
    notes.followsBlankLine =
        file.getText({done, first}).count('\n') > 1 + notes.pragmas.size();
    for (c::Span comment : term.is(Kind::Block) ? SmallVector<c::Span, 1>()
                                                : getComments(term.span))
      if (term.isOpaque || llvm::none_of(term.children, [&](const Node *part) {
            return part->is(Kind::Block) && part->span.contains(comment);
          }))
        notes.within.push_back(comment);
    done = term.span.end;
    for (c::Span comment : getComments({done, std::max(done, next)}))
      if (!file.getText({done, comment.begin}).contains('\n'))
        done = notes.after.emplace_back(comment).end;
    term.source = nullptr;
    block.children.push_back(
        &factory.withNotes(factory.add(std::move(term)), notes));
  };
  auto appendDirectives = [&](unsigned end) -> std::optional<unsigned> {
    SmallVector<const c::Directive *> lines = getDirectives({done, end});
    llvm::erase_if(
        lines, [](const c::Directive *line) { return isAnnotation(*line); });
    if (lines.empty())
      return std::nullopt;
    if (end != span.end &&
        (!block.hasBraces || llvm::any_of(lines, [](const auto *line) {
          return isAttached(*line);
        })))
      return lines[0]->span.begin;
    append(readOpaque({}, {lines[0]->span.begin, lines.back()->span.end}, true),
           0);
    return std::nullopt;
  };

  while (!statements.empty()) {
    // One macro may give several statements.
    c::Span whole = statements[0]->span;
    size_t count = 1;
    for (;
         count < statements.size() && statements[count]->span.begin < whole.end;
         ++count)
      whole.end = std::max(whole.end, statements[count]->span.end);
    std::optional<unsigned> pragma = appendDirectives(whole.begin);
    whole.begin = pragma.value_or(whole.begin);
    append(pragma || count > 1
               ? readOpaque(statements.take_front(count), whole, true)
               : readStatement(*statements[0]),
           count < statements.size() ? statements[count]->span.begin
                                     : span.end);
    statements = statements.drop_front(count);
  }
  appendDirectives(span.end);
  Notes notes;
  notes.within = getComments({done, span.end});
  for (const c::Directive *line : getDirectives({done, span.end}))
    notes.within.push_back(line->span);
  llvm::sort(notes.within);
  block.isSpelled = true;
  return factory.withNotes(factory.add(std::move(block)), notes);
}

Function::Function(const c::File &file, Factory &factory, const Node &whole,
                   c::Span span, function_ref<bool(StringRef)> isPure)
    : whole(&whole) {
  SmallVector<const Node *> statements = findStatements(whole, span);
  Term block;
  block.kind = Kind::Block;
  block.type = &factory.getUnknownType();
  block.span = span;
  block.hasBraces = true;
  original = body =
      &Reader(file, factory, isPure).readList(statements, span, block);

  std::set<c::Span> seen;
  whole.walk([&](const Node &node) {
    if (node.variable)
      seen.insert(node.span);
    if (node.variable || node.is(Kind::Call))
      names.insert(node.text);
    if (node.variable && !span.contains(node.span)) {
      pinned.insert(node.variable);
      outerNames.insert(node.text);
      if (!llvm::all_of(statements, [&](const Node *statement) {
            return isDeadAfter(*node.variable, *statement);
          }))
        liveOutside.insert(node.variable);
    }
  });
  // The parameters stand before the body.
  auto token = std::ranges::lower_bound(file.tokens, whole.span.begin, {},
                                        &c::Span::begin);
  while (token != file.tokens.begin() &&
         !StringRef(";}").contains(file.getText(token[-1])))
    --token;

  for (StringRef previous;
       token != file.tokens.end() && token->end <= whole.span.end;
       previous = file.getText(*token++)) {
    names.insert(file.getText(*token));
    if (!whole.span.contains(*token))
      outerNames.insert(file.getText(*token));
    else if (!seen.contains(*token) && previous != "." && previous != "->" &&
             (llvm::isAlpha(file.text[token->begin]) ||
              file.text[token->begin] == '_'))
      hidden.emplace(file.getText(*token), *token);
  }
  body->walk([&](const Node &node) {
    if (node.variable && hidden.contains(node.text))
      pinned.insert(node.variable);
  });
}

bool Function::isHiddenIn(Terms code, const c::Variable &variable) const {
  auto [first, last] = hidden.equal_range(variable.name);
  return std::any_of(first, last, [&](const auto &entry) {
    return llvm::any_of(code, [&](const Node *term) {
      return term->find(
          [&](const Node &part) { return part.span.contains(entry.second); });
    });
  });
}
