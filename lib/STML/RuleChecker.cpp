//===- RuleChecker.cpp - The names in a rule ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Function.h"
#include "Rule.h"
#include "Support/Spelling.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::stml;
using Role = Form::Role;
using llvm::formatv;

constexpr unsigned many = 99;

/// Those that patterns can have too.
constexpr Signature matchable[] = {
    {"bin_op", 3, 3}, {"assign_op", 3, 3}, {"cdecl", 2, 3}, {"cint", 0, 0},
    {"cfloat", 0, 0}, {"cdouble", 0, 0},   {"ctype", 1, 1}, {"cstruct", 1, 1}};
constexpr Signature generating[] = {{"subs", 3, 3},
                                    {"fresh", 1, 1},
                                    {"filter_decl", 1, 1},
                                    {"filter_no_decl", 1, 1},
                                    {"count_no_decl", 1, 1},
                                    {"change_access", 3, 3},
                                    {"flatten", 1, 1},
                                    {"add", 1, 1},
                                    {"all", 0, 0},
                                    {"gen_list", 1, many},
                                    {"if_then", 1, many},
                                    {"if_then_else", 3, 3},
                                    {"inline_stmt", 1, 1},
                                    {"inline_expr", 2, 2},
                                    {"change_array", 3, 5},
                                    {"from_struct", 1, 1},
                                    {"decl_from_struct", 3, 3}};

class stml::RuleChecker {
public:
  enum class Section : uint8_t { Pattern, Condition, Generate };

  RuleChecker(RuleReader &reader, Rule &rule, const llvm::StringSet<> &externs)
      : reader(reader), rule(rule), externs(externs) {}
  void run();

  std::string error;

private:
  void fail(const Form &form, const Twine &message) {
    if (error.empty())
      error =
          reader.describe(form.spelling, llvm::SourceMgr::DK_Error, message);
  }
  unsigned getSlot(StringRef name);
  void findHoles(Form &form);
  void resolve(Form &form, Section section, StringRef within = "");
  void resolveCondition(Form &form);
  bool resolvePrimitive(Form &form, ArrayRef<Signature> table);
  void rejectCall(const Form &form, Section section);
  void checkBound();
  void trim();

  RuleReader &reader;
  Rule &rule;
  const llvm::StringSet<> &externs;
  /// The functions that the pattern calls.
  llvm::StringSet<> called;
};

unsigned RuleChecker::getSlot(StringRef name) {
  if (!llvm::is_contained(rule.slots, name))
    rule.slots.push_back(name.str());
  return llvm::find(rule.slots, name) - rule.slots.begin();
}

void RuleChecker::findHoles(Form &form) {
  if (form.is(Kind::Call) &&
      llvm::is_contained({"cexpr", "cstmt", "cstmts", "cop"}, form.text)) {
    if (form.parts.size() != 1 || !form[0].is(Kind::Reference))
      return fail(form, "expected one name, as in " + form.text + "(x)");
    form.role = form.text == "cstmts" ? Role::Many
                : form.text == "cop"  ? Role::Operator
                                      : Role::One;
    // A cstmt keeps the kind of a statement.
    form.kind = form.text == "cstmt" ? Kind::Block : Kind::Empty;
    form.text = form[0].text;
    form.parts.clear();
    form.slot = getSlot(form.text);
  }
  for (Form &part : form.parts)
    findHoles(part);
  // What a rule declares in plain C gets a fresh name too.
  if (form.is(Kind::Call) && form.text == "cdecl" && form.parts.size() > 1) {
    const Form *name = &form[1];
    while (name->is(Kind::Subscript))
      name = &(*name)[0];
    if (name->is(Kind::Reference))
      getSlot(name->text);
    else if (name->role != Role::One)
      fail(*name, "expected the name that is declared");
  }
}

bool RuleChecker::resolvePrimitive(Form &form, ArrayRef<Signature> table) {
  const Signature *row =
      llvm::find_if(table, [&](Signature s) { return s.name == form.text; });
  if (row == table.end())
    return false;
  form.role = Role::Primitive;
  form.slot = row - table.begin();
  if (size_t count = form.parts.size();
      count < row->least || count > row->most) {
    fail(form,
         formatv("'{0}' takes {1}{2} arguments, not {3}", form.text, row->least,
                 row->most == row->least ? ""
                 : row->most == many     ? " or more"
                                         : " to " + std::to_string(row->most),
                 count));
    form.parts.clear();
  }
  if (form.text == "count_no_decl")
    rule.obstacle = "it counts statements, and rewrites none";
  return true;
}

/// A call that is no primitive must be one of C.
void RuleChecker::rejectCall(const Form &form, Section section) {
  bool isKnown = externs.contains(form.text) ||
                 reader.program.identifiers.contains(form.text);
  // A pattern may be for other programs, unless it looks like a metavariable.
  bool looksLikeHole = form.parts.size() == 1 && form[0].is(Kind::Reference) &&
                       (form.text[0] == 'c' ||
                        !reader.program.identifiers.contains(form[0].text));
  if (section == Section::Pattern)
    called.insert(form.text);
  if (form.is(Kind::Call) &&
      (section == Section::Pattern ? isKnown || !looksLikeHole
                                   : isKnown || called.contains(form.text)))
    return;
  SmallVector<StringRef> names = {"cexpr", "cstmt", "cstmts", "cop"};
  for (const Signature &row :
       llvm::concat<const Signature>(matchable, generating))
    names.push_back(row.name);
  fail(form, "unknown primitive '" + form.text + "'" +
                 suggestSpelling(form.text, names) +
                 " (a function that the program may lack needs 'extern " +
                 form.text + ";')");
}

void RuleChecker::resolveCondition(Form &form) {
  if (form.is(Kind::Evaluation))
    form = Form(form[0]);
  if ((form.is(Kind::Prefix) && form.text == "!") ||
      (form.is(Kind::Binary) && (form.text == "&&" || form.text == "||"))) {
    form.text = form.text == "!" ? "not" : form.text == "&&" ? "and" : "or";
    form.kind = Kind::Call;
  }
  if (!form.is(Kind::Call))
    return fail(form, "expected a condition, such as pure(cexpr(x))");
  std::vector<Signature> table = getPredicateSignatures();
  if (!resolvePrimitive(form, table))
    return fail(form,
                "unknown primitive '" + form.text + "'" +
                    suggestSpelling(form.text,
                                    llvm::map_to_vector(table, [](Signature s) {
                                      return s.name;
                                    })));
  for (Form &part : form.parts)
    if (llvm::is_contained({"not", "and", "or"}, form.text))
      resolveCondition(part);
    else
      resolve(part, Section::Condition);
}

void RuleChecker::resolve(Form &form, Section section, StringRef within) {
  if (form.is(Kind::Reference) && llvm::is_contained(rule.slots, form.text)) {
    form.role = Role::One;
    form.slot = getSlot(form.text);
  }
  if (form.is(Kind::Call) || form.is(Kind::Label)) {
    form.text = form.text == "bin_oper" ? "bin_op" : form.text;
    // These are common names in C too.
    bool isOfC = within != "change_access" &&
                 llvm::is_contained({"add", "all", "flatten"}, form.text);
    if (isOfC || !(resolvePrimitive(form, matchable) ||
                   resolvePrimitive(form, generating)))
      rejectCall(form, section);
    else if (section == Section::Pattern &&
             llvm::none_of(matchable,
                           [&](Signature s) { return s.name == form.text; }))
      fail(form, "'" + form.text + "' cannot stand in a pattern");
  }
  for (auto [n, part] : llvm::enumerate(form.parts))
    if (n == 0 &&
        (form.isPrimitive("if_then") || form.isPrimitive("if_then_else")))
      resolveCondition(part);
    else
      resolve(part, section, form.role == Role::Primitive ? form.text : "");

  // A hole or a primitive may stand for statements.
  if (form.is(Kind::Evaluation) && form[0].role != Role::Code &&
      !form[0].isPrimitive("bin_op") && !form[0].isPrimitive("assign_op")) {
    Form inner = form[0];
    inner.pragmas = form.pragmas;
    form = std::move(inner);
  }
}

void RuleChecker::checkBound() {
  llvm::SmallDenseSet<unsigned> bound;
  auto bind = [&](const Form &whole) {
    whole.walk([&](const Form &form) {
      if (form.isHole())
        bound.insert(form.slot);
    });
  };
  auto check = [&](const Form &form) {
    if (form.isPrimitive("cdecl") && !form.parts.empty())
      bind(form[1]);
    if (llvm::is_contained({"occurs_in", "fresh"}, form.text) &&
        form.role == Role::Primitive && !form.parts.empty() &&
        form[0].role == Role::One)
      bind(form[0]);
    if (form.role == Role::Primitive &&
        (StringRef(form.text).starts_with("distributes") ||
         form.text == "is_associative" || form.text == "defines"))
      bind(form);
    if (form.isHole() && !bound.contains(form.slot))
      fail(
          form,
          "nothing gives '" + form.text +
              "' a value: it is not in the pattern, and not declared by cdecl");
  };
  bind(rule.pattern);
  for (const Form &condition : rule.conditions)
    condition.walk(check);
  rule.generate.walk(check);
}

/// Drops the `cstmts` at either end that only copy the rest of the block.
void RuleChecker::trim() {
  std::vector<Form> &pattern = rule.pattern.parts,
                    &result = rule.generate.parts;
  auto isCopy = [&](const Form &a, const Form &b) {
    size_t uses = 0;
    auto count = [&](const Form &form) {
      uses += form.isHole() && form.slot == a.slot;
    };
    for (const Form &form :
         llvm::concat<const Form>(pattern, result, rule.conditions))
      form.walk(count);
    return a.role == Role::Many && b.isHole() && a.slot == b.slot &&
           uses == 2 && b.pragmas.empty();
  };
  rule.isAtStart = pattern.front().role == Role::Many;
  rule.isAtEnd = pattern.back().role == Role::Many;
  if (pattern.size() > 1 && !result.empty() &&
      isCopy(pattern.front(), result.front())) {
    pattern.erase(pattern.begin()), result.erase(result.begin());
    rule.isAtStart = false;
  }
  if (pattern.size() > 1 && !result.empty() &&
      isCopy(pattern.back(), result.back())) {
    pattern.pop_back(), result.pop_back();
    rule.isAtEnd = false;
  }
}

void RuleChecker::run() {
  llvm::erase_if(rule.conditions,
                 [](const Form &form) { return form.is(Kind::Empty); });
  for (Form &form :
       llvm::concat<Form>(MutableArrayRef(rule.pattern), rule.conditions,
                          MutableArrayRef(rule.generate)))
    findHoles(form);
  if (rule.pattern.parts.empty())
    fail(rule.pattern, "the pattern is empty");
  if (!error.empty())
    return;
  resolve(rule.pattern, Section::Pattern);
  for (Form &condition : rule.conditions)
    resolveCondition(condition);
  resolve(rule.generate, Section::Generate);
  checkBound();

  // One expression stands for an expression anywhere.
  auto isExpression = [](const Form &block) {
    return block.parts.size() == 1 && block[0].pragmas.empty() &&
           (block[0].is(Kind::Evaluation) ||
            (block[0].role == Role::One && block[0].kind == Kind::Empty) ||
            (block[0].isPrimitive("subs") && block[0].parts.size() == 3 &&
             block[0][0].role != Role::Many &&
             block[0][0].kind != Kind::Block));
  };
  if (!isExpression(rule.pattern) || !isExpression(rule.generate))
    return trim();
  for (Form *block : {&rule.pattern, &rule.generate})
    *block =
        Form((*block)[0].is(Kind::Evaluation) ? (*block)[0][0] : (*block)[0]);
}

llvm::Error RuleReader::check(Rule &rule, const llvm::StringSet<> &externs) {
  RuleChecker checker(*this, rule, externs);
  checker.run();
  return checker.error.empty() ? llvm::Error::success()
                               : llvm::createStringError(checker.error);
}
