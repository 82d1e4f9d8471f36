//===- CSubject.cpp - A region of C at one stage --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CSubject.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

CSubject::CSubject(std::shared_ptr<const Site> place)
    : Subject(Language::C), site(std::move(place)),
      code(site->file, site->span, site->isBlock), baseline(code) {}

Error CSubject::checkComplete() const {
  auto first = code.file->undeclared.lower_bound(code.span.begin);
  if (first != code.file->undeclared.end() && first->first < code.span.end)
    return createStringError(first->second);
  return Error::success();
}

/// `text`, so that it can follow `before` and have more after it.
static std::string separate(StringRef before, StringRef text) {
  text = text.trim();
  bool needsLine =
      text.starts_with("#") && !before.rtrim(" \t").ends_with("\n");
  bool endsLine = text.ends_with("}") || text.ends_with(";");
  StringRef last = text.substr(text.rfind('\n') + 1);
  return (needsLine ? "\n" : "") + text.str() +
         (endsLine && !last.contains("//") ? "" : "\n");
}

Expected<std::shared_ptr<CSubject>> CSubject::reparse(StringRef text) const {
  const c::File &original = *site->file;
  StringRef before = original.getText({0, site->span.begin});
  std::string own = separate(before, text);
  std::vector<std::string> flags = site->flags;
  for (auto [macro, definition] : loops::boundMacros)
    flags.push_back(("-D" + macro + "=" + definition).str());
  auto file = c::File::parse(
      original.path,
      (before + own + StringRef(original.text).drop_front(site->span.end))
          .str(),
      flags);
  if (!file)
    return file.takeError();
  auto next = std::make_shared<CSubject>(*this);
  next->code = {std::move(*file),
                {site->span.begin, unsigned(site->span.begin + own.size())},
                site->isBlock};
  return next;
}

/// About the bytes that `text` has once the macros of bounds are expanded.
static double measureExpanded(StringRef text) {
  SmallVector<double> copies = {1};
  double size = 0;
  for (auto [n, c] : llvm::enumerate(text)) {
    StringRef before = text.take_front(n);
    if (c == '(')
      copies.push_back(
          copies.back() *
          (before.ends_with("LOCUS_FLOOR")                                ? 3
           : before.drop_back(std::min<size_t>(n, 3)).ends_with("LOCUS_") ? 2
                                                                          : 1));
    else if (c == ')' && copies.size() > 1)
      copies.pop_back();
    size += copies.back();
  }
  return size;
}

Expected<SubjectRef> CSubject::finishStep(const loops::Rewrite &rewrite) const {
  constexpr int mostMiB = 4;
  std::string text = rewrite.getResult();
  if (measureExpanded(text) > mostMiB << 20)
    return refuse("the region would grow beyond " + Twine(mostMiB) + " MiB");
  auto next = reparse(text);
  Error error = next ? (*next)->checkComplete() : next.takeError();
  if (error)
    return refuse("the result would not compile: " +
                  toString(std::move(error)));
  (*next)->guard = rewrite.guard;
  return *next;
}

Expected<SubjectRef> CSubject::restartWith(StringRef text) const {
  auto next = reparse(text);
  if (!next)
    return createStringError("the new code does not compile in its place: " +
                             toString(next.takeError()));
  if (guard.empty())
    (*next)->baseline = (*next)->code;
  return *next;
}

Expected<SubjectRef> CSubject::withText(StringRef text) const {
  if (text.trim() == code.getText().trim())
    return std::make_shared<CSubject>(*this);
  return restartWith(site->isBlock ? text.str() : ("{\n" + text + "\n}").str());
}

std::string CSubject::getFinalText() const {
  const c::File &original = *site->file;
  if (code.getText() == original.getText(site->span))
    return getText();
  // The guard has braces of its own.
  StringRef own = code.getText();
  if (!guard.empty() && code.statements.size() == 1 && own.starts_with("{") &&
      code.statements[0]->span == code.span)
    own = own.drop_front().drop_back();
  std::string text = guard.wrap(own, baseline.getText());
  if (!guard.conditions.empty() && !site->isBlock &&
      !baseline.statements[0]->parent->is(c::Kind::Block))
    text = "{\n" + text + "\n}";
  for (auto [macro, definition] : llvm::reverse(loops::boundMacros))
    if (StringRef(text).contains(macro.split('(').first))
      text.insert(0, ("#define " + macro + " " + definition + "\n").str());
  return separate(original.getText({0, site->span.begin}),
                  c::layOut(text, original.text, site->span));
}

Error locus::checkSubject(const SubjectRef &subject, bool mayBeIncomplete) {
  if (subject->language != Subject::Language::C)
    return createStringError("it applies to C and C++, but the region is MLIR");
  return mayBeIncomplete ? Error::success() : asC(subject).checkComplete();
}
