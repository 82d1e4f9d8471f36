//===- Rules.cpp - A set of rewrite rules as a module ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "CSubject.h"
#include "STML/Rewriter.h"

#include "llvm/Support/Path.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::Error;

static llvm::Expected<SubjectRef> rewrite(const SubjectRef &subject,
                                          const Step &step) {
  if (Error error = checkSubject(subject, /*mayBeIncomplete=*/false))
    return error;
  const loops::Code &code = asC(subject).code;
  Arguments arguments(step, code);
  stml::Options options;
  if (arguments.has("source")) {
    SmallString<128> path(arguments.getString("source"));
    llvm::sys::path::make_absolute(step.folder, path);
    options.rules.emplace_back(path);
  }
  if (arguments.has("target"))
    options.target = arguments.getString("target");
  SmallVector<std::string> choices = arguments.getStrings("apply");
  if (Error error = arguments.takeError())
    return error;

  auto rewriter = stml::Rewriter::create(*code.file, options, code.span);
  if (!rewriter)
    return rewriter.takeError();
  for (StringRef choice : choices)
    if (Error error = (*rewriter)->apply(choice))
      return error;
  if (!arguments.has("apply"))
    (*rewriter)->optimize();
  std::string text = (*rewriter)->getText();
  return subject->withText(
      StringRef(text)
          .drop_front(code.span.begin)
          .drop_back(code.file->text.size() - code.span.end));
}

locus::Operation locus::getRuleOperation() {
  return {.module = "STML",
          .name = "Rewrite",
          .parameters = {"source", "target", "apply"},
          .transform = rewrite};
}
