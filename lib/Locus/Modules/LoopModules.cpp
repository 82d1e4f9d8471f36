//===- LoopModules.cpp - RoseLocus, Pips, Pragma and BuiltIn --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "CSubject.h"
#include "Loops/Indexing.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace spiral;
using namespace spiral::locus;
using c::Node;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using loops::Rewrite;

constexpr int64_t largestTile = 1 << 20, mostCopies = 1024;

/// One step, which `edit` takes for each of `targets`.
static Expected<SubjectRef>
forEach(const SubjectRef &subject, Arguments &arguments,
        ArrayRef<const Node *> targets,
        function_ref<Error(Rewrite &, const Node &)> edit) {
  Rewrite rewrite = asC(subject).startStep();
  rewrite.isForced = arguments.getFlag("force");
  if (Error error = arguments.takeError())
    return error;
  for (const Node *target : targets)
    if (Error error = edit(rewrite, *target))
      return error;
  if (rewrite.edits.empty())
    return subject;
  return asC(subject).finishStep(rewrite);
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

static Expected<SubjectRef> interchange(const SubjectRef &subject,
                                        Arguments &arguments) {
  std::vector<int64_t> order = arguments.getIntegers("order", 0, 63);
  if (!std::ranges::is_permutation(
          order, llvm::to_vector(llvm::seq(std::ssize(order)))))
    arguments.reject("order", "a permutation of 0, 1, ...");
  return forEach(
      subject, arguments, arguments.getLoops("outermost"),
      [&](Rewrite &rewrite, const Node &loop) -> Error {
        size_t depth = 0;
        for (const Node *at = &loop; at; at = loops::getOnlyChild(*at))
          ++depth;
        if (depth < order.size())
          return refuse(rewrite.quote(loop) +
                        " heads a perfect nest of depth " + Twine(depth) +
                        ", not " + Twine(order.size()));
        return loops::interchange(rewrite, loop, order);
      });
}

static Expected<SubjectRef> tile(const SubjectRef &subject,
                                 Arguments &arguments) {
  std::vector<int64_t> given = arguments.getIntegers("factor", 0, largestTile);
  // Given a level, the loop over tiles goes to the top of the perfect nest.
  bool isLevel = arguments.has("loop") && arguments.get("loop")->getAsInteger();
  return forEach(
      subject, arguments, arguments.getLoops("outermost"),
      [&](Rewrite &rewrite, const Node &loop) {
        std::vector<int64_t> factors = given;
        const Node *root = &loop;
        for (const Node *outer = loop.parent;
             isLevel && rewrite.code.contains(outer); outer = outer->parent)
          if (outer->isLoop() && loops::getOnlyChild(*outer) == root) {
            root = outer;
            factors.insert(factors.begin(), 0);
          }
        return loops::tile(rewrite, *root, factors);
      });
}

static Expected<SubjectRef> tileGenerically(const SubjectRef &subject,
                                            Arguments &arguments) {
  loops::Matrix edges = arguments.getMatrix("factor"),
                tileOrder = arguments.getMatrix("tiledir"),
                localOrder = arguments.getMatrix("localdir");
  return forEach(subject, arguments, arguments.getLoops("outermost"),
                 [&](Rewrite &rewrite, const Node &loop) {
                   return loops::tileGenerically(rewrite, loop, edges,
                                                 tileOrder, localOrder);
                 });
}

template <bool Jams>
static Expected<SubjectRef> unroll(const SubjectRef &subject,
                                   Arguments &arguments) {
  int64_t factor = arguments.getInteger("factor", 1, mostCopies);
  return forEach(subject, arguments,
                 arguments.getLoops(Jams ? "outermost" : "innermost"),
                 [&](Rewrite &rewrite, const Node &loop) {
                   return (Jams ? loops::unrollAndJam
                                : loops::unroll)(rewrite, loop, factor);
                 });
}

static Expected<SubjectRef> distribute(const SubjectRef &subject,
                                       Arguments &arguments) {
  return forEach(subject, arguments, arguments.getLoops("outermost"),
                 loops::distribute);
}

/// A list is fused from its end, which leaves the earlier indices as they are.
static Expected<SubjectRef> fuse(const SubjectRef &subject,
                                 Arguments &arguments) {
  SmallVector<const Node *> chosen = arguments.getLoops("outermost");
  if (Error error = arguments.takeError())
    return error;
  SmallVector<std::string> indices;
  for (const loops::IndexedLoop &loop : loops::listLoops(asC(subject).code)) {
    bool isNext = chosen.size() == 1 && indices.size() == 1 &&
                  loop.node->parent == chosen[0]->parent;
    if (isNext || llvm::is_contained(chosen, loop.node))
      indices.push_back(loop.index);
  }
  if (indices.size() < 2)
    return refuse("no second loop follows");

  SubjectRef stage = subject;
  for (size_t n = indices.size() - 1; n > 0; --n) {
    auto find = [&](StringRef index) {
      return llvm::expectedToOptional(loops::findLoop(asC(stage).code, index));
    };
    auto first = find(indices[n - 1]), second = find(indices[n]);
    if (!first || !second)
      return refuse("the loops are not neighbours in one block");
    if (Error error = forEach(stage, arguments, *first,
                              [&](Rewrite &rewrite, const Node &loop) {
                                return loops::fuse(rewrite, loop, **second);
                              })
                          .moveInto(stage))
      return error;
  }
  return stage;
}

template <void (*Move)(Rewrite &, const Node &)>
static Expected<SubjectRef> moveToFixpoint(const SubjectRef &subject,
                                           Arguments &arguments) {
  for (SubjectRef stage = subject;;) {
    Expected<SubjectRef> next =
        forEach(stage, arguments, asC(stage).code.statements,
                [](Rewrite &rewrite, const Node &statement) {
                  Move(rewrite, statement);
                  return Error::success();
                });
    if (!next || *next == stage)
      return next;
    stage = *next;
  }
}

//===----------------------------------------------------------------------===//
// Pragmas
//===----------------------------------------------------------------------===//

static Expected<SubjectRef> parallelize(const SubjectRef &subject,
                                        Arguments &arguments) {
  const StringRef schedules[] = {"static", "dynamic", "guided"};
  std::string clauses;
  if (arguments.has("schedule") || arguments.has("chunk")) {
    clauses = " schedule(" +
              schedules[arguments.getChoice("schedule", schedules)].str();
    if (arguments.has("chunk"))
      clauses +=
          ", " + std::to_string(arguments.getInteger("chunk", 1, INT32_MAX));
    clauses += ")";
  }
  if (arguments.has("threads"))
    clauses += " num_threads(" +
               std::to_string(arguments.getInteger("threads", 1, 1 << 16)) +
               ")";

  SmallVector<loops::Reduction> reductions;
  for (StringRef text : arguments.getStrings("reduction")) {
    auto [op, name] = text.split(':');
    if (!llvm::is_contained({"+", "*", "&", "|", "^", "min", "max"}, op.trim()))
      arguments.reject("reduction",
                       "an operator and a variable, as in \"+:sum\"");
    reductions.push_back({op.trim().str(), name.trim().str()});
  }
  return forEach(subject, arguments, arguments.getLoops("outermost"),
                 [&](Rewrite &rewrite, const Node &loop) {
                   return loops::parallelize(rewrite, loop, clauses,
                                             reductions);
                 });
}

template <bool Insists>
static Expected<SubjectRef> markIndependent(const SubjectRef &subject,
                                            Arguments &arguments) {
  auto compiler = static_cast<loops::Compiler>(
      arguments.getChoice("compiler", {"gcc", "clang", "icc"}));
  return forEach(subject, arguments, arguments.getLoops("innermost"),
                 [&](Rewrite &rewrite, const Node &loop) {
                   return loops::markIndependent(rewrite, loop, compiler,
                                                 Insists);
                 });
}

//===----------------------------------------------------------------------===//
// Other code
//===----------------------------------------------------------------------===//

static Expected<std::string> readSnippet(Arguments &arguments) {
  SmallString<128> path(arguments.getString("source"));
  std::string code = arguments.getString("code");
  if (Error error = arguments.takeError())
    return error;
  if (arguments.has("source") == arguments.has("code"))
    return createStringError("expected either 'source' or 'code'");
  if (arguments.has("code"))
    return code;
  llvm::sys::path::make_absolute(arguments.step.folder, path);
  auto buffer = readSource(path, /*limitsNesting=*/false);
  if (!buffer)
    return buffer.takeError();
  return (*buffer)->getBuffer().str();
}

static Expected<SubjectRef> describeOtherwise(const SubjectRef &subject,
                                              Arguments &arguments) {
  bool replaces = arguments.getFlag("replace");
  std::string index = arguments.getString("stmt");
  Expected<std::string> snippet = readSnippet(arguments);
  if (!snippet)
    return snippet.takeError();
  if (!arguments.has("stmt"))
    return subject->withText(*snippet);

  const CSubject &stage = asC(subject);
  Expected<loops::Position> position = loops::findPosition(stage.code, index);
  if (!position)
    return position.takeError();
  bool isAtEnd = position->number == position->siblings.size();
  if (isAtEnd && replaces)
    return createStringError("the region has no statement \"" + index + "\"");
  if (!replaces && !stage.guard.empty())
    return refuse(
        "earlier steps fall back on the region as it was; add code first");

  const Node &anchor = *position->siblings[position->number - isAtEnd];
  Rewrite rewrite = stage.startStep();
  Expected<unsigned> lead = loops::measureHints(rewrite, anchor);
  if (!lead)
    return lead.takeError();
  StringRef lines = StringRef(*snippet).trim();
  StringRef old =
      replaces
          ? ""
          : rewrite.file.getText({anchor.span.begin - *lead, anchor.span.end});
  rewrite.replace(
      anchor,
      isAtEnd
          ? (old + "\n" + lines + "\n").str()
          : ((lines.starts_with("#") ? "\n" : "") + lines + "\n" + old).str(),
      /*declares=*/false, *lead);
  return stage.restartWith(rewrite.getResult());
}

//===----------------------------------------------------------------------===//
// The table
//===----------------------------------------------------------------------===//

std::vector<locus::Operation> locus::getLoopOperations() {
  std::vector<Operation> table;
  using Transform = Expected<SubjectRef> (*)(const SubjectRef &, Arguments &);
  auto add = [&](ArrayRef<const char *> modules, const char *name,
                 const std::vector<std::string> &parameters,
                 Transform transform) {
    auto run = [=](const SubjectRef &subject,
                   const Step &step) -> Expected<SubjectRef> {
      if (Error error = checkSubject(subject, transform == describeOtherwise))
        return error;
      for (StringRef needed : {"factor", "order"})
        if (llvm::is_contained(parameters, needed) &&
            !step.arguments.get(needed))
          return createStringError("the argument '" + needed + "' is missing");
      Arguments arguments(step, asC(subject).code);
      return transform(subject, arguments);
    };
    for (const char *module : modules)
      table.push_back({.module = module,
                       .name = name,
                       .parameters = parameters,
                       .transform = run});
  };
  const char *const tools[] = {"RoseLocus", "Pips", "RoseLore", "RoseLoreRef"};
  add(tools, "Interchange", {"order", "loop", "force"}, interchange);
  add(tools, "Tiling", {"loop", "factor", "force"}, tile);
  add(tools, "GenericTiling",
      {"loop", "factor", "tiledir", "localdir", "force"}, tileGenerically);
  add(tools, "Unroll", {"loop", "factor", "force"}, unroll<false>);
  add(tools, "UnrollAndJam", {"loop", "factor", "force"}, unroll<true>);
  add(tools, "Fusion", {"loop", "force"}, fuse);
  add(tools, "Distribute", {"loop", "force"}, distribute);
  add(tools, "LICM", {"force"}, moveToFixpoint<loops::hoistInvariants>);
  add(tools, "ScalarRepl", {"force"}, moveToFixpoint<loops::replaceScalars>);

  const char *const pragmas[] = {"Pragma", "Pragmas"};
  add(pragmas, "OMPFor",
      {"loop", "schedule", "chunk", "threads", "reduction", "force"},
      parallelize);
  add(pragmas, "Ivdep", {"loop", "compiler", "force"}, markIndependent<false>);
  add(pragmas, "Vector", {"loop", "compiler", "force"}, markIndependent<true>);
  add({"BuiltIn"}, "AltDesc", {"stmt", "source", "code", "replace"},
      describeOtherwise);

  llvm::append_range(table, getLoopQueries());
  table.push_back(getRuleOperation());
  return table;
}
