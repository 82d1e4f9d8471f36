//===- SpaceTest.cpp - Choices, counts and direct programs ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"

#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace spiral;
using namespace spiral::locus;
using llvm::cantFail;
using llvm::Expected;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

//===----------------------------------------------------------------------===//
// Choices
//===----------------------------------------------------------------------===//

TEST_F(LocusTest, OrdersOptionsFromTheMiddle) {
  EXPECT_EQ(listValues("poweroftwo(2..512)"), "32 256 8 512 16 128 4 64 2");
  EXPECT_EQ(listValues("poweroftwo(3..100..4)"), "16 64 4");
  EXPECT_THAT(listValues("integer(1..1000)"), StartsWith("32 182 6 "));
  EXPECT_EQ(listValues("integer(-4..5..4)"), "0 4 -4");
  EXPECT_EQ(listValues("integer(0.5..5/2)"), "1 2");
  EXPECT_EQ(listValues("loginteger(1..100..10)"), "10 100 1");
  EXPECT_EQ(listValues("loginteger(16..30)"), "23 30 19 27 16");
  EXPECT_EQ(listValues("float(0.1..0.3..0.1)"), "0.2 0.3 0.1");
  EXPECT_THAT(listValues("float(0..1)"), StartsWith("0.5 0.78125 0.25 "));
  EXPECT_EQ(listValues("logfloat(0.01..1..10)"), "0.1 1.0 0.01");
  EXPECT_EQ(listValues("logfloat(2..2)"), "2.0");
}

TEST_F(LocusTest, KeepsTheOrderOfTheSource) {
  EXPECT_EQ(listValues("enum('b', 1, [2])"), "b 1 [2]");
  EXPECT_EQ(listValues("enum([3, 4])"), "3 4");
  EXPECT_EQ(listValues("*1 OR 2"), "1 2 None");
  EXPECT_EQ(listValues("''.join(permutation(0, 1, 2))"),
            "012 021 102 120 201 210");
}

TEST_F(LocusTest, ReachesEveryIntegerOnce) {
  for (int least : {-3, 0, 1, 7})
    for (int most = least; most < 40; most += 3) {
      std::string text =
          listValues(llvm::formatv("integer({0}..{1})", least, most).str());
      std::vector<int> values;
      for (StringRef word : llvm::split(text, ' '))
        values.push_back(std::stoi(word.str()));
      EXPECT_THAT(values, testing::UnorderedElementsAreArray(
                              llvm::to_vector(llvm::seq(least, most + 1))));
    }
}

TEST_F(LocusTest, NamesAndNestsDecisions) {
  ASSERT_EQ(load("def size() { return enum(1, 2); }\n"
                 "CodeReg r {\n"
                 "{ for i in 1..2 { size(); } } OR {}\n"
                 "n = integer(1..9); }"),
            "");
  search::Point point = search::Chooser::walk(
      [&](search::Chooser &chooser) {
        Variant variant = cantFail(interpreter->run(chooser));
        EXPECT_TRUE(variant.hasChoices);
        EXPECT_EQ(variant.choices, "OR@3=#1 enum@1=1 enum@1=1 n=3");
        return search::Candidate();
      },
      [](const search::Decision &) { return 0; });
  std::vector<std::string> names;
  names.reserve(point.decisions.size());
  for (const search::Decision &decision : point.decisions)
    names.push_back(decision.name);
  EXPECT_THAT(names,
              ElementsAre("r/p.locus:3:31", "r/p.locus:3:19/p.locus:1:21",
                          "r/p.locus:3:19/p.locus:1:21#2", "r/p.locus:4:5"));
  EXPECT_EQ(point.decisions[0].descendants, 2u);
}

TEST_F(LocusTest, AppliesEachStageOnce) {
  ASSERT_EQ(load("CodeReg r { Pips.Tiling(0, enum(2, 13)); Query.Depth();"
                 "Pips.Unroll(integer(1..5)); }"),
            "");
  for (int round = 0; round < 2; ++round)
    forEachPoint([](Expected<Variant> v) { consumeError(v.takeError()); });
  EXPECT_EQ(std::pair(applied, asked), std::pair(2, 1));
  EXPECT_THAT(describe(runWith(1).takeError()),
              StartsWith("refused: p.locus:1:13: error: Pips.Tiling: 13 is"));
  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(apply(cantFail(runWith(0))),
              "ijk Tiling(factor=2,loop=0) Unroll(factor=2)");
  EXPECT_EQ(applied, 3);
}

TEST_F(LocusTest, RefusesOnlyThePointAtFault) {
  EXPECT_EQ(transform("poweroftwo(5..7);"),
            "refused: p.locus:1:1: error: poweroftwo(5..7) has no values");
  EXPECT_EQ(transform("CodeReg r { Pips.Unroll(13); }"),
            "refused: p.locus:1:13: error: Pips.Unroll: 13 is unlucky");
}

//===----------------------------------------------------------------------===//
// Counts
//===----------------------------------------------------------------------===//

TEST_F(LocusTest, AddsAlternatives) {
  EXPECT_EQ(count(R"(
      OptSeq flat() {
        Pips.Tiling("0", [poweroftwo(2..32), poweroftwo(2..32)]); return 2;
      }
      OptSeq cube() { Pips.Tiling("0", [4, 4, 8]); return 3; }
      CodeReg r {
        rank = flat() OR cube();
        if (rank == 2) { Pips.Unroll(loop=innermost, factor=4); }
      })"),
            "26");
  EXPECT_EQ(applied, 0);
}

TEST_F(LocusTest, CountsWithoutVisiting) {
  std::string body = R"({
      outer = []; inner = [];
      for i in 1..3 { outer.append(poweroftwo(2..512)); }
      for size in outer { inner.append(poweroftwo(2..size)); }
      Pips.Tiling(0, outer); Pips.Tiling(3, inner);
      {} OR { Pips.Unroll(integer(1..32), enum("a", "b")); } })";
  EXPECT_EQ(count("CodeReg r " + body), "5923125"); // 45^3 * 65
  addRegion("s", "i");
  addRegion("t", "i");
  EXPECT_EQ(
      count("CodeReg r " + body + "CodeReg s " + body + "CodeReg t " + body),
      "207803421468017578125");
  EXPECT_EQ(count("CodeReg r { for i in 1..70 { *Pips.Unroll(i); } }"),
            "1180591620717411303424");
  EXPECT_EQ(count("x = permutation(1..22);"), "1124000727777607680000");
  EXPECT_THAT(count("x = integer(1..10**12); integer(1..x);"),
              StartsWith("p.locus:1:5: error: counting would take too long"));
}

TEST_F(LocusTest, CountsOnlyWhatCanBeReached) {
  EXPECT_EQ(count("CodeReg r { if Query.Depth() > 3 { enum(1, 2); } }"), "1");
  EXPECT_EQ(count("integer(3..integer(1..4));"), "3");
  EXPECT_EQ(count("CodeReg r { Pips.Tiling(0, enum(2, 13));"
                  "integer(1..Query.Depth()); }"),
            "5");
  addRegion("s", "i");
  EXPECT_EQ(count("g = []; CodeReg r { g.append(integer(1..3)); }"
                  "CodeReg s { integer(1..g[0]); }"),
            "6");
}

TEST_F(LocusTest, SharesChoicesBetweenRegionsOfOneName) {
  StringRef program = "CodeReg r { enum(1, 2); integer(1..Query.Depth()); }";
  addRegion("r", "xyz");
  EXPECT_EQ(count(program), "6");
  addRegion("r", "ij");
  EXPECT_EQ(count(program), "12");
}

//===----------------------------------------------------------------------===//
// Direct programs
//===----------------------------------------------------------------------===//

/// As the first release wrote it.
static constexpr StringRef version1 = R"(# @locus version 1

Search {
  buildcmd = "clang \"a b.c\"\n";
  timeout = 2.5;
}

# @locus hash r 0000000000000002 0000000000000003
CodeReg r {
  if (instance == 0) {
    Pips.Tiling(loop="0", factor=[2, {"k": True}]);
  }
  if (instance == 1) {
    Pips.Tiling(loop="0", factor=[3, {"k": True}]);
  }
}
)";

TEST_F(LocusTest, WritesOnePointAsAProgram) {
  addRegion("r", "ij", "z/0.c:7");
  ASSERT_EQ(load(R"(cc = enum("gcc", "clang");
      Search { buildcmd = cc + ' "a b.c"\n'; timeout = 2.5; runcmd = None; }
      CodeReg r { Pips.Tiling("0", (Query.Depth(), dict(k=True))); })"),
            "");
  EXPECT_EQ(interpreter->getDirectProgram(cantFail(runWith(1)), folder),
            version1);
}

TEST_F(LocusTest, ReadsVersion1AndWarnsOfChanges) {
  EXPECT_EQ(load(version1), "");
  EXPECT_THAT(interpreter->getWarnings().vec(),
              ElementsAre(HasSubstr("has changed from 2 to 1")));
  addRegion("r", "ij", "0.c:7");
  EXPECT_EQ(transform(version1),
            R"(ijk Tiling(factor=[3,{"k":true}],loop="0"))"
            R"( | ij Tiling(factor=[2,{"k":true}],loop="0"))");
  EXPECT_TRUE(interpreter->getWarnings().empty());
  EXPECT_FALSE(cantFail(runWith(0)).hasChoices);
  ++regions[0].hash;
  EXPECT_EQ(load(version1), "");
  EXPECT_THAT(interpreter->getWarnings().vec(),
              ElementsAre(HasSubstr(
                  "p.locus:8:1: warning: region 'r' at a.c:1 has changed")));
  EXPECT_THAT(load("# @locus version 2\n$"),
              StartsWith("p.locus:1:1: error: this program has version 2"));
}

TEST_F(LocusTest, KeepsPathsAndTextOfADirectProgram) {
  regions[0].name = "a.b c";
  write("lib/l.locus", "OptSeq swap() { BuiltIn.AltDesc('k.txt'); }");
  ASSERT_EQ(load(R"(import "lib/l"; CodeReg "a.b c" { swap();
      BuiltIn.External("\"); enum(1, 2); #\\\x00é", "x-y"=[(-2)**63, 1e300, 0.1]);
      })"),
            "");
  Variant variant = cantFail(runWith(0));
  EXPECT_THAT(
      interpreter->getDirectProgram(variant, (folder + "/out").str()),
      testing::AllOf(HasSubstr(R"(BuiltIn.AltDesc(source="../lib/k.txt");)"),
                     HasSubstr(R"(External(command="cd '..' || exit; )")));
  ASSERT_EQ(load(interpreter->getDirectProgram(variant, folder)), "");
  EXPECT_EQ(cantFail(runWith(0)).calls[0][1].step.arguments,
            variant.calls[0][1].step.arguments);
}

//===----------------------------------------------------------------------===//
// Random programs
//===----------------------------------------------------------------------===//

/// Replaces $E by a number, $C by a choice and $S by a statement, at random.
static std::string expand(StringRef pattern, int depth, std::mt19937 &random) {
  // The first three of each need no further expansion.
  static const std::map<char, std::vector<StringRef>> grammar = {
      {'E',
       {"a", "b", "g", "$C", "$C", "($E + $E) % 3", "l[$E % 2]", "max(l) % 3",
        "len(l) % 4", "Query.Depth() % 3", "($E && $E)", "int($E < $E)",
        "d.get($E, 1)", "sorted(l)[0]", "len(str([$E])) % 2", "half($E)"}},
      {'C',
       {"enum(1, 2)", "(0 OR 2)", "permutation(0..1)[0]", "integer(1..$E)",
        "enum($E, $E)", "($E OR $E)", "poweroftwo(1..$E + 1)"}},
      {'S',
       {"Pips.Unroll(a + 11);", "*Pips.Tiling(0, l);", "b = integer(0..a);",
        "a = $E;", "b = $E;", "l.append($E);", "l[$E % 2] = $E;", "l.sort();",
        "d[$E] = $E;", "shared[0] = $E;", "a = shared[0];", "l = l OR [2, 0];",
        "if $E { $S } else { $S }", "{ $S } OR { $S }", "*{ $S }", "$S $S",
        "for i in seq($E % 3) { $S }", "Pips.Tiling(0, $E + 11);",
        "if $E == 2 { return; }"}}};
  auto [before, after] = pattern.split('$');
  if (after.empty())
    return before.str();
  const std::vector<StringRef> &rules = grammar.at(after[0]);
  std::string middle =
      expand(rules[random() % (depth ? rules.size() : 3)], depth - 1, random);
  return before.str() + middle + expand(after.drop_front(), depth, random);
}

TEST_F(LocusTest, CountsAndReplaysRandomPrograms) {
  addRegion("r", "ij");
  addRegion("s", "i");
  int checked = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    std::string program = expand(R"(g = enum(1, 2); shared = [1];
        def half(n) { return n // 2; } Search { flag = g; }
        CodeReg r { a, b, l, d = 1, 2, [g, 0], dict(); $S $S $S }
        CodeReg s { a, b, l, d = 2, 0, [0, 1], dict(); $S $S })",
                                 /*depth=*/3, random);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + program);
    int64_t expected = std::stoll(count(program)), points = 0;
    if (expected > 300)
      continue;
    ++checked;
    std::vector<Variant> variants;
    forEachPoint([&](Expected<Variant> variant) {
      if (variant)
        variants.push_back(std::move(*variant));
      points += !StringRef(describe(variant.takeError())).contains("no values");
    });
    ASSERT_EQ(points, expected);
    if (variants.empty())
      continue;
    const Variant &variant = variants[random() % variants.size()];
    std::string result = apply(variant);
    ASSERT_EQ(load(interpreter->getDirectProgram(variant, folder)), "");
    Variant replay = cantFail(runWith(0));
    EXPECT_EQ(replay.settings, variant.settings);
    EXPECT_THAT(apply(replay),
                StartsWith(result.starts_with("refused") ? "refused" : result));
  }
  EXPECT_GT(checked, 200);
}
