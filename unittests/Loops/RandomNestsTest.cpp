//===- RandomNestsTest.cpp - Any steps on any loops keep the result -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workbench.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace spiral;
using llvm::formatv;
using spiral::testing::Workbench;

namespace {

constexpr StringRef prelude = R"(
#ifndef N
#define N 11
#endif
#define ROW 160
#define AT(x, y) L[(x) * m + (y)]
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define CURRENT V[i]
extern unsigned G[ROW][ROW], H[ROW][ROW];
)";

constexpr StringRef parameters =
    "(int n, int m, unsigned (*A)[ROW], unsigned *V, "
    "unsigned *L, long *out)";

/// Runs two kernels on several sizes, with and without overlap.
constexpr StringRef harness = R"(
#include <stdio.h>
#include <string.h>
unsigned G[ROW][ROW], H[ROW][ROW];
static struct { unsigned A[ROW][ROW], V[2048], L[4096]; long out[8]; } S;
typedef void Kernel(int, int, unsigned (*)[ROW], unsigned *, unsigned *, long *);
static unsigned visit(void *start, size_t size, unsigned sum, int fills) {
  for (unsigned *p = start; size; size -= sizeof *p, ++p)
    sum = sum * 31 + (fills ? *p = size * 2654435761u : *p);
  return sum;
}
static unsigned visitAll(int fills) {
  return visit(&S, sizeof S, visit(G, sizeof G, visit(H, sizeof H, 0, fills), fills), fills);
}
static void compare(int number, Kernel *before, Kernel *after) {
  static const int sizes[][2] = {{0, 3}, {3, 0}, {1, 1}, {5, 7}, {9, 4}, {13, 13}};
  for (int size = 0; size < 6; ++size)
    for (int overlaps = 0; overlaps < 2; ++overlaps) {
      unsigned sums[2];
      for (int side = 0; side < 2; ++side) {
        visitAll(1);
        (side ? after : before)(sizes[size][0], sizes[size][1], overlaps ? G + 1 : S.A,
                                overlaps ? S.L + 2051 : S.V + 1024, S.L + 2048, S.out);
        sums[side] = visitAll(0);
      }
      if (sums[0] != sums[1]) {
        printf("kernel %d differs at size %d, overlap %d\n", number, size, overlaps);
        return;
      }
    }
}
)";

class Generator {
public:
  explicit Generator(uint64_t seed) : random(seed) {}

  std::string makeKernel();
  std::string makeStep(const llvm::json::Array &loops);

private:
  int below(int count) { return random() % count; }
  std::string pick(std::initializer_list<std::string> options) {
    return options.begin()[below(options.size())];
  }
  std::string getCounter() { return counters[below(counters.size())]; }
  std::string makeIndex(size_t dimension);
  std::string makeElement(bool isWritten);
  std::string makeStatement();
  std::string makeHeader(const std::string &counter);
  std::string makeLoop(size_t depth);

  std::mt19937_64 random;
  std::vector<std::string> counters;
  std::string type;
  bool declaresCounters = false, isPerfect = false;
  /// The higher, the fewer dependences.
  int calm = 1;
};

std::string Generator::makeIndex(size_t dimension) {
  std::string usual = counters[std::min(dimension, counters.size() - 1)];
  if (below(calm) != 0)
    return usual + " + 70";
  return pick({usual, usual, usual, getCounter(), "2 * " + usual,
               usual + " + " + getCounter(), usual + " - " + getCounter(),
               usual + " % 2", usual + " / 2", "N - " + usual, "n"}) +
         " + " + std::to_string(69 + below(3));
}

std::string Generator::makeElement(bool isWritten) {
  std::string row = makeIndex(0), column = makeIndex(1);
  switch (below(isWritten ? 7 : 12)) {
  case 0:
  case 1:
    return "A[" + row + "][" + column + "]";
  case 2:
  case 3:
  case 4:
    return "G[" + row + "][" + column + "]";
  case 5:
    return formatv("AT((long){0}, (long){1}{2})", counters[0], getCounter(),
                   pick({"", "", " + 1", " - 1"}));
  case 6:
    return pick({"V[" + row + "]", "*(V + " + column + ")",
                 counters[0] == "i" ? "CURRENT" : "V[0]"});
  case 7:
    return getCounter();
  default:
    return "H[" + getCounter() + " + 70][" + getCounter() + " + 70]";
  }
}

std::string Generator::makeStatement() {
  std::string target = makeElement(true), a = makeElement(false),
              b = makeElement(false);
  switch (below(16)) {
  case 0:
    return formatv("{{ t = {1} * 5; {0} += t * t + {2}; }\n", target, a, b);
  case 1:
    return formatv("{{ unsigned u = {1}; {0} = u * {2} + 1; }\n", target, a, b);
  case 2:
    return formatv("if ({0} > {1}) {2} = {3} + 1; else {4} *= 3;\n",
                   getCounter(), pick({"2", "m", getCounter()}), target, a,
                   makeElement(true));
  case 3:
    return pick({"sum = sum * 3 + " + a, "if (" + a + " % 3 == 0) continue",
                 "G[H[70][" + getCounter() + " + 70] % 4][0] += " + a}) +
           ";\n";
  case 4:
    return formatv("{{ unsigned *p = &{0}; *p = *p * 3 + {1}; }\n", target, a);
  default:
    return formatv("{0} = {0} * 3 + {1} * {2};\n", target, a, b);
  }
}

std::string Generator::makeHeader(const std::string &counter) {
  bool isSigned = type != "unsigned";
  std::string low = pick({"0", "0", "0", "1", isSigned ? "-2" : "2"});
  std::string high =
      pick({"n", "m", "m", "N", "8", isSigned ? "n - 1" : "n + 1"});
  if (!counters.empty() && below(3) == 0)
    (below(2) ? low : high) = pick({getCounter(), getCounter() + " + 1",
                                    "MIN(" + getCounter() + " + 3, m)"});
  // C converts the start to the type of the counter, and the counter to that of
  // the limit.
  if (type == "int" && below(6) == 0)
    return formatv("for ({0}{1} = (unsigned){2} - 1; {1} >= 0; {1}--)",
                   declaresCounters ? "int " : "", counter, high);
  if (below(8) == 0)
    return formatv("for ({0}{1} = 0; {1}{2}; {1}++)",
                   declaresCounters ? type + " " : "", counter,
                   pick({" < (unsigned long)n", " + 1 < (unsigned long)m",
                         " < (long)n - 2"}));
  std::string declared = (declaresCounters ? type + " " : "") + counter;
  if (below(7) == 0)
    return formatv("for ({0} = {1}; {2} {3} {4}; {2}{5})", declared, high,
                   counter, isSigned ? pick({">", ">="}) : ">", low,
                   isSigned ? pick({"--", "--", " -= 2"}) : "--");
  return formatv("for ({0} = {1}; {2} {3} {4}; {2}{5})", declared, low, counter,
                 pick({"<", "<", "<="}), high,
                 pick({"++", "++", "++", "++", "++", " += 2", " += 3"}));
}

std::string Generator::makeLoop(size_t depth) {
  std::string counter(1, 'i' + counters.size());
  std::string text = makeHeader(counter) + " {\n";
  counters.push_back(counter);
  bool keepsValue = !isPerfect && below(4) == 0;
  std::string name = "w" + counter;
  if (keepsValue)
    text += formatv("{0} = {1};\n", below(2) ? "unsigned " + name : name,
                    makeElement(false));
  for (int parts = depth > 1 && isPerfect ? 1 : 1 + below(3); parts > 0;
       --parts)
    text += depth > 1 && (isPerfect || below(3) != 0) ? makeLoop(depth - 1)
                                                      : makeStatement();
  if (keepsValue)
    text += formatv("{0} += {1};\n", makeElement(true), name);
  counters.pop_back();
  return text + "}\n";
}

std::string Generator::makeKernel() {
  type = pick({"int", "int", "int", "long", "unsigned"});
  declaresCounters = below(2);
  isPerfect = below(3) != 0;
  calm = 1 + below(3) * below(8);
  bool isBlock = below(4) == 0;
  std::string loops = makeLoop(1 + (below(6) != 0) + below(2));
  return formatv(R"(
void KERNEL{0} {{
  {1} i = 21, j = 22, k = 23;
  unsigned t, wi, wj, wk, sum = 1;
#pragma @Locus {2}=r
{3}{4}  out[3] = sum;
  {5}
}
)",
                 parameters, type, isBlock ? "block" : "loop", loops,
                 isBlock ? makeLoop(1 + below(2)) + "#pragma @Locus endblock\n"
                         : "",
                 below(3) ? "" : "out[0] = i, out[1] = j, out[2] = k;");
}

std::string Generator::makeStep(const llvm::json::Array &loops) {
  std::string loop =
      formatv("\"loop\": {0}", loops[below(2) ? 0 : below(loops.size())]);
  int size = 2 + below(4);
  std::string skew = std::to_string(-size * below(3));
  std::string matrix =
      below(2)
          ? formatv("[[{0}, 0], [{1}, {2}]]", size, skew, 2 + below(3)).str()
          : formatv("[[{0}, 0, 0], [{1}, {0}, 0], [-{0}, 0, {0}]]", size, skew)
                .str();
  auto call = [&](StringRef name, const Twine &rest = "") {
    return (name + " {" + loop + rest + "}").str();
  };
  std::string factor = ", \"factor\": ";

  return pick(
      {call("Interchange", ", \"order\": [1, 0]"),
       call("Interchange",
            ", \"order\": " + pick({"[2, 0, 1]", "[1, 2, 0]", "[2, 1, 0]"})),
       call("Tiling",
            factor + pick({"4", "[3, 4]", "[0, 2]", "[2, 1]", "[4, 3, 2]"})),
       call("Tiling", factor + "[4, 5]"),
       call("GenericTiling", factor + matrix),
       call("GenericTiling", factor + "[[4, 0], [-4, 4]], " +
                                 pick({"\"tiledir\"", "\"localdir\""}) + ": " +
                                 pick({"[[1, 1], [0, 1]]", "[[0, 1], [1, 0]]",
                                       "[[1, 0], [1, -1]]"})),
       call(below(2) ? "Unroll" : "UnrollAndJam", factor + "2"),
       call("UnrollAndJam", factor + std::to_string(2 + below(2))),
       call("Fusion"), call("Fusion"), call("Distribute"), "LICM", "ScalarRepl",
       below(3) ? "LICM" : call(pick({"OMPFor", "Vector", "Ivdep"}))});
}

std::string rename(StringRef kernel, const Twine &name) {
  auto [head, tail] = kernel.split("KERNEL");
  return (head + name + tail).str();
}

/// `--gtest_repeat` goes on to further seeds.
TEST(RandomNests, KeepTheirResults) {
  constexpr int kernels = 60, attempts = 16, mostSteps = 4;
  static uint64_t seed = ::testing::GTEST_FLAG(random_seed);
  SCOPED_TRACE("seed " + std::to_string(++seed));
  Generator generator(seed);
  std::string program = prelude.str(), calls;
  std::vector<std::string> stories;
  std::map<std::string, int> taken;
  for (int number = 0; number < kernels; ++number) {
    std::string kernel = generator.makeKernel(), story = kernel;
    Workbench bench(prelude.str() + kernel);
    ASSERT_EQ(bench.error, "") << kernel;
    for (int attempt = 0, steps = 0; attempt < attempts && steps < mostSteps &&
                                     bench.getText().size() < 3000;
         ++attempt) {
      std::string step =
          generator.makeStep(*bench.ask("ListLoops").getAsArray());
      std::string before = bench.getText(), error = bench.apply(step);
      EXPECT_FALSE(StringRef(error).contains("compile"))
          << story << step << error;
      if (bench.getText() == before)
        continue;
      ++steps;
      ++taken[StringRef(step).split(' ').first.str()];
      story += step + "\n";
    }
    std::string result = bench.getOutput().substr(prelude.size());
    stories.push_back(story + result);
    program += rename(kernel, "before" + Twine(number)) +
               rename(result, "after" + Twine(number));
    calls += formatv("compare({0}, before{0}, after{0});\n", number);
  }
  program += (harness + "int main(void) {\n" + calls + "}\n").str();
  EXPECT_GE(taken.size(), 9U) << "too many kinds of steps were always refused";

  // The result must hold for other values of the macros too.
  Workbench bench("");
  for (const char *compiler : {"gcc -O0 -fopenmp", "gcc -O0 -fopenmp -DN=6"}) {
    std::string log = bench.run(program, compiler);
    size_t number = 0;
    bool isNamed = !StringRef(log)
                        .drop_front(std::min<size_t>(log.size(), 7))
                        .split(' ')
                        .first.getAsInteger(10, number);
    ASSERT_EQ(log, "") << compiler << (isNamed ? stories[number] : "");
  }
}

} // namespace
