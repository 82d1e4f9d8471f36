//===- Fixture.cpp - Locus programs on regions that are only text ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"

#include "Support/Refusal.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::Expected;
namespace fs = llvm::sys::fs;
namespace json = llvm::json;

namespace {

struct Text : Subject {
  explicit Text(StringRef text) : Subject(Language::C), text(text) {}

  std::string getText() const override { return text; }
  Expected<SubjectRef> withText(StringRef other) const override {
    return std::make_shared<Text>(other);
  }

  std::string text;
};

} // namespace

static Expected<SubjectRef> appendStep(const SubjectRef &subject,
                                       const Step &step) {
  std::vector<std::string> parts;
  for (const auto *argument : json::sortedElements(step.arguments)) {
    if (argument->second.getAsInteger() == 13)
      return refuse("13 is unlucky");
    if (argument->second.getAsString() == "wrong")
      return llvm::createStringError("there is no such loop");
    parts.push_back(
        llvm::formatv("{0}={1}", StringRef(argument->first), argument->second));
  }
  return subject->withText(subject->getText() + " " + step.name + "(" +
                           llvm::join(parts, ",") + ")");
}

static std::vector<locus::Operation> getOperations(int &applied, int &asked) {
  auto transform = [&](const SubjectRef &subject, const Step &step) {
    ++applied;
    return appendStep(subject, step);
  };
  auto getDepth = [&](const SubjectRef &subject, const Step &) {
    ++asked;
    std::string text = subject->getText();
    return json::Value(StringRef(text).split(' ').first.size() +
                       StringRef(text).count("Tiling"));
  };
  auto echo = [](const SubjectRef &, const Step &step) {
    return json::Value(json::Object(step.arguments));
  };
  return {
      {"Pips", "Tiling", {"loop", "factor"}, 2, false, transform},
      {"Pips", "Unroll", {"factor", "loop"}, 0, false, transform},
      {"BuiltIn", "AltDesc", {"source"}, 1, false, transform},
      {"BuiltIn", "External", {"command"}, 1, true, transform},
      {"BuiltIn", "Depth", {}, 0, false, nullptr, getDepth},
      {"Query", "Depth", {}, 0, false, nullptr, getDepth},
      {"Query", "Echo", {}, 0, true, nullptr, echo},
  };
}

void LocusTest::SetUp() {
  ASSERT_FALSE(fs::createUniqueDirectory("spiral-locus-test", folder));
  addRegion("r", "ijk");
}

void LocusTest::TearDown() { EXPECT_FALSE(fs::remove_directories(folder)); }

void LocusTest::addRegion(StringRef name, StringRef text, StringRef place) {
  regions.push_back(
      {name.str(), place.str(), text.size(), std::make_shared<Text>(text)});
}

std::string LocusTest::write(StringRef name, StringRef text) {
  std::string path = (folder + "/" + name).str();
  std::error_code code =
      fs::create_directories(llvm::sys::path::parent_path(path));
  llvm::raw_fd_ostream(path, code) << text;
  EXPECT_FALSE(code);
  return path;
}

std::string LocusTest::describe(llvm::Error error) {
  std::string kind = error.isA<Refusal>() ? "refused: " : "";
  std::string message = llvm::toString(std::move(error));
  return kind + llvm::join(llvm::split(message, (folder + "/").str()), "");
}

std::string LocusTest::load(StringRef text) {
  return describe(Interpreter::create(write("p.locus", text),
                                      getOperations(applied, asked), regions)
                      .moveInto(interpreter));
}

static Expected<Variant> runAt(Interpreter &interpreter,
                               search::Chooser::Policy policy) {
  std::optional<Expected<Variant>> variant;
  auto space = [&](search::Chooser &chooser) {
    variant.emplace(interpreter.run(chooser));
    return search::Candidate();
  };
  search::Chooser::walk(space, policy);
  return std::move(*variant);
}

Expected<Variant> LocusTest::runWith(int64_t option) {
  return runAt(*interpreter, [&](const search::Decision &) { return option; });
}

void LocusTest::forEachPoint(function_ref<void(Expected<Variant>)> visit) {
  std::vector<search::Decision> path;
  do {
    size_t position = 0;
    visit(runAt(*interpreter, [&](const search::Decision &decision) {
      if (position == path.size())
        path.push_back(decision);
      return path[position++].answer;
    }));
    while (!path.empty() && ++path.back().answer == path.back().count)
      path.pop_back();
  } while (!path.empty());
}

std::string LocusTest::apply(const Variant &variant) {
  Expected<std::vector<SubjectRef>> subjects = interpreter->apply(variant);
  if (!subjects)
    return describe(subjects.takeError());
  return llvm::join(llvm::map_range(*subjects, std::mem_fn(&Subject::getText)),
                    " | ");
}

static std::string firstLine(StringRef text) {
  return text.split('\n').first.str();
}

std::string LocusTest::print(StringRef text) {
  if (std::string error = load(text); !error.empty())
    return firstLine(error);
  Expected<Variant> variant = runWith(0);
  return variant ? StringRef(variant->printed).rtrim().str()
                 : firstLine(describe(variant.takeError()));
}

std::string LocusTest::transform(StringRef text, int64_t option) {
  if (std::string error = load(text); !error.empty())
    return firstLine(error);
  Expected<Variant> variant = runWith(option);
  return firstLine(variant ? apply(*variant) : describe(variant.takeError()));
}

std::string LocusTest::count(StringRef text) {
  if (std::string error = load(text); !error.empty())
    return firstLine(error);
  Expected<llvm::DynamicAPInt> points = interpreter->count();
  return points ? llvm::formatv("{0}", *points).str()
                : firstLine(describe(points.takeError()));
}

std::string LocusTest::listValues(StringRef expression) {
  if (std::string error = load(("print " + expression + ";").str());
      !error.empty())
    return firstLine(error);
  std::vector<std::string> values;
  forEachPoint([&](Expected<Variant> variant) {
    values.push_back(
        firstLine(variant ? variant->printed : describe(variant.takeError())));
  });
  return llvm::join(values, " ");
}
