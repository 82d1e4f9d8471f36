//===- StepsTest.cpp - What each step does, and what it refuses -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workbench.h"

#include "gmock/gmock.h"

#include <isl/version.h>

using namespace spiral;
using spiral::testing::Workbench;
using ::testing::HasSubstr;
using ::testing::Not;

namespace {

constexpr StringRef declarations = R"(
#define STEP 2
#define HALF 50
double A[99][99], B[99][99], x[99], sqrt(double);
int index_[99], global;
volatile int port;
_Thread_local double own;
struct Box { double *data; } *box;
void work(int);
static double twice(double v) { return 2 * v; }
static double next(void) { return global++; }
)";

std::string makeFile(StringRef region) {
  return (declarations +
          "void f(int n, int m, double *p, double *q, double **rows,\n"
          "       double *restrict r, float *narrow) {\n"
          "  int i, j; double s = 0, t;\n#pragma @Locus block=r\n" +
          region + "\n#pragma @Locus endblock\n  x[0] = s;\n}\n")
      .str();
}

/// The error of the last step, or else the output.
std::string transform(StringRef region, ArrayRef<StringRef> steps) {
  Workbench bench(makeFile(region));
  std::string error = bench.error;
  for (StringRef step : steps)
    if (error.empty())
      error = bench.apply(step);
  return error.empty() ? bench.getOutput().substr(declarations.size())
                       : "error: " + error;
}

constexpr StringRef interchange = R"(Interchange {"order": [1, 0]})";

std::string nest(StringRef body, ArrayRef<StringRef> steps = interchange) {
  return transform(
      ("for (i = 1; i < n; i++) for (j = 1; j < m; j++) {" + body + "}").str(),
      steps);
}

MATCHER_P(isRefusedFor, reason, "") {
  return StringRef(arg).starts_with("error: ") &&
         StringRef(arg).contains(reason);
}
MATCHER_P(gives, text, "") {
  return !StringRef(arg).starts_with("error: ") &&
         StringRef(arg).contains(text);
}
auto isGuarded() { return gives("} else {"); }
auto isAccepted() { return gives(""); }

TEST(Isl, IsNotTheOneWithinLLVM) {
  EXPECT_THAT(isl_version(), HasSubstr("GMP"));
}

TEST(Dependences, AreNamed) {
  EXPECT_THAT(
      nest("A[i][j] = A[i - 1][j + 1];"),
      isRefusedFor("the flow dependence from 'A[i][j]' to 'A[i - 1][j + 1]', "
                   "with distance (1, -1) in (i, j)"));
  EXPECT_THAT(nest("A[i][j] = A[i + 1][j - 1];"),
              isRefusedFor("the anti dependence"));
  EXPECT_THAT(nest("x[i + j] = i;"), isRefusedFor("the output dependence"));
  EXPECT_THAT(nest("s += A[i][j];"), isRefusedFor("from 's' to 's'"));
  EXPECT_THAT(nest("x[index_[j]] += A[i][j];"), isRefusedFor("not affine"));
  EXPECT_THAT(nest("x[index_[j]] += A[i][j];",
                   {R"(Interchange {"order": [1, 0], "force": true})"}),
              isAccepted());
}

TEST(Dependences, AreExact) {
  for (const char *body :
       {"A[i][j] = A[i - 1][j - 1] + A[i][j - 1];",
        "A[2 * i][j] = A[2 * i - 1][j + 1];", "t = A[i][j]; B[i][j] = t * t;",
        "if (i == j) s += A[i][j];", "int k = j + 1; A[i][k] += 1;",
        "double *row = A[i]; row[j] += B[j][i];",
        "A[i][j] = sqrt(twice(A[i][j]));",
        "if (A[i][j] < 0) continue; A[i][j] = 0;", "r[i * m + j] += p[j];",
        "narrow[j] = p[i];"})
    EXPECT_THAT(nest(body), ::testing::AllOf(isAccepted(), Not(isGuarded())))
        << body;
}

TEST(Dependences, SuspectWhatTheyCannotSee) {
  EXPECT_THAT(nest("work(i);"),
              isRefusedFor("effects of 'work(i)' are unknown"));
  EXPECT_THAT(nest("A[i][j] = next();"), isRefusedFor("'next()'"));
  EXPECT_THAT(nest("A[i][j] = port;"), isRefusedFor("'port'"));
  EXPECT_THAT(nest("rows[i][j] = 0;"), isRefusedFor("'rows[i]' varies"));
  EXPECT_THAT(nest("*p++ = j;"), isRefusedFor("dependence"));
  EXPECT_THAT(
      nest("double *all = &A[0][0]; all[99 * i + j] = A[i - 1][j + 1];"),
      isRefusedFor("not known exactly"));
  EXPECT_THAT(nest("if (A[i][j] < 0) break;"), isRefusedFor("at 'break;'"));
  EXPECT_THAT(nest("m--;"), isRefusedFor("may change its limit 'm'"));
  EXPECT_THAT(nest("j += 2;"), isRefusedFor("may change its counter"));
  EXPECT_THAT(nest("\n#pragma omp barrier\n"), isRefusedFor("unknown"));
}

TEST(Dependences, SeeThroughTheRulesOfC) {
  EXPECT_THAT(
      transform("for (unsigned long k = 0; k < 8; k++) { B[0][k] = x[k];"
                "{ unsigned long l = k - 1; x[l % 8] = 5; } }",
                {"Distribute"}),
      isRefusedFor("not affine"));
  EXPECT_THAT(transform("for (i = 0; i < 8; i++) { double *restrict a = (void "
                        "*)narrow; a[i] = 1; }"
                        "for (i = 0; i < 8; i++) { double *restrict b = (void "
                        "*)narrow; s = b[i + 1]; }",
                        {"Fusion"}),
              isRefusedFor("may overlap"));
  EXPECT_THAT(transform("for (i = 0; i < n; i++) { j = index_[i]; x[i] = j;"
                        "for (j = 0; j < m; j++) A[i][j] = 0; }",
                        {R"(UnrollAndJam {"factor": 2})"}),
              isRefusedFor("'j' is also used in 'x[i] = j;'"));
  EXPECT_THAT(
      nest("typedef float T; A[i][j] = (T)j;", {R"(Distribute {"loop": 2})"}),
      isRefusedFor("the declaration 'typedef"));
}

TEST(Guard, ReadsNothingThatATestProtects) {
  EXPECT_THAT(nest("A[i][j] = box->data[j];"), isGuarded());
  EXPECT_THAT(nest("if (box) A[i][j] = box->data[j];"),
              isRefusedFor("may overlap"));
}

TEST(Pragmas, OfTheUserStayInPlace) {
  EXPECT_THAT(
      transform("#pragma omp barrier\nfor (i = 0; i < n; i++) x[i] = A[0][0];",
                {"LICM"}),
      Not(HasSubstr("invariant")));
  EXPECT_THAT(
      transform("#pragma omp parallel for default(none) shared(x, A, n)\n"
                "for (i = 0; i < n; i++) x[i] = A[0][0];",
                {"LICM"}),
      Not(HasSubstr("invariant")));
  EXPECT_THAT(transform("#pragma omp task\nfor (i = 0; i < n; i++) x[i] = 0;",
                        {R"(Unroll {"factor": 2})"}),
              isRefusedFor("may not be moved or repeated"));
}

TEST(Pragmas, SuitTheirLoops) {
  EXPECT_THAT(nest("A[i][j] = own;", {"OMPFor"}),
              isRefusedFor("local to a thread"));
  EXPECT_THAT(
      nest("double two[2] = {i, j}; A[i][j] = two[index_[j]];", {"Ivdep"}),
      isRefusedFor("at one address"));
  EXPECT_THAT(
      nest("A[i][j] = 0;", {R"(OMPFor {"loop": 2})", R"(Vector {"loop": 1})"}),
      isRefusedFor("within it is parallel"));
  EXPECT_THAT(
      nest("A[i][j] = 0;", {R"(Vector {"loop": 1})", R"(OMPFor {"loop": 2})"}),
      isRefusedFor("vector lanes"));
  constexpr StringRef most = R"(OMPFor {"reduction": "max:s"})";
  EXPECT_THAT(nest("s = s > A[i][j] ? s : A[i][j];", most), isAccepted());
  for (const char *body :
       {"if (A[i][j] > s) s = A[i][j]; B[i][j] = s;",
        "if (A[i][j] < s) s = A[i][j];", "s = s < A[i][j] ? s : A[i][j];"})
    EXPECT_THAT(nest(body, most), isRefusedFor("is no reduction")) << body;
}

TEST(Guard, HasWhatOnlyARunCanTell) {
  EXPECT_THAT(nest("p[j] += q[i];"),
              gives("(const void *)(p + m) <= (const void *)(q + 1)"));
  EXPECT_THAT(nest("r[i * n + j] = 0;"), gives("if ((m < n + 1))"));
  EXPECT_THAT(transform("for (i = 0; i < n; i += STEP) x[i] = 0;",
                        {R"(Unroll {"factor": 2})"}),
              gives("if (STEP == 2)"));
  EXPECT_THAT(
      transform("for (i = 0; i < 50; i++) x[i + HALF] = x[i];", {"OMPFor"}),
      gives("if (HALF == 50)"));
}

TEST(Pragmas, HaveTheirClauses) {
  EXPECT_THAT(
      nest("t = A[i][j]; B[i][j] = t;",
           {R"(OMPFor {"schedule": "Dynamic", "chunk": 4, "threads": 2})"}),
      gives("#pragma omp parallel for private(j, t) schedule(dynamic, 4) "
            "num_threads(2)\n"));
  EXPECT_THAT(nest("A[i][j] = A[i - 1][j];", {"OMPFor"}),
              isRefusedFor("carries the flow"));
  EXPECT_THAT(nest("A[i][j] = A[i][j - 1];", {"Ivdep"}),
              isRefusedFor("carries the flow"));
  EXPECT_THAT(nest("A[i][j] = A[i - 1][j];", {"Ivdep"}),
              gives("#pragma GCC ivdep\n"));
  EXPECT_THAT(
      nest("A[i][j] = 0;", {"Ivdep", "Vector", R"(OMPFor {"loop": "0.0"})"}),
      gives("#pragma omp parallel for simd\n"));
  EXPECT_THAT(nest("A[i][j] = 0;", {"OMPFor", interchange}),
              isRefusedFor("add pragmas last"));

  constexpr StringRef reduce = R"(OMPFor {"reduction": "+:s"})";
  EXPECT_THAT(nest("s += A[i][j];", reduce), gives("reduction(+ : s)"));
  EXPECT_THAT(nest("s += A[i][j]; B[i][j] = s;", reduce),
              isRefusedFor("is no reduction"));
  EXPECT_THAT(nest("s += 1;", {R"x(OMPFor {"reduction": "+:s) if(0"})x"}),
              isRefusedFor("no outer number"));
}

TEST(Fusion, KeepsTheOrderOfEachElement) {
  auto fuse = [](StringRef second) {
    return transform(("for (i = 0; i < n; i++) x[i] = i;\n" + second).str(),
                     {"Fusion"});
  };
  EXPECT_THAT(
      fuse("for (j = 0; j < n; j++) B[0][j] = x[j];"),
      ::testing::ContainsRegex("x\\[i\\] = i;\\s*B\\[0\\]\\[i\\] = x\\[i\\];"));
  EXPECT_THAT(fuse("for (j = 0; j < n; j++) B[0][j] = x[j + 1];"),
              isRefusedFor("from 'x[i]' to 'x[j + 1]'"));
  EXPECT_THAT(fuse("s = 1; for (j = 0; j < n; j++) B[0][j] = s;"),
              isRefusedFor("neighbours"));
}

TEST(Distribution, FollowsTheDependences) {
  EXPECT_THAT(nest("A[i][j] = B[i][j - 1]; B[i][j] = 1;",
                   {R"(Distribute {"loop": "0.0"})"}),
              ::testing::ContainsRegex(
                  "B\\[i\\]\\[j\\] = 1;.*for .*A\\[i\\]\\[j\\] ="));
  EXPECT_THAT(nest("A[i][j] = B[i][j - 1]; B[i][j] = A[i][j];",
                   {R"(Distribute {"loop": 2})"}),
              isRefusedFor("held together by the flow dependence"));
  EXPECT_THAT(nest("t = A[i][j]; B[i][j] = t;", {R"(Distribute {"loop": 2})"}),
              isRefusedFor("held together by the variable 't'"));
}

TEST(Hoisting, NeverFaultsWhereTheLoopWouldNot) {
  EXPECT_THAT(nest("A[i][j] = x[i] * s;", {"LICM"}),
              gives("= 1 < m ? x[i] * s : 0;"));
  EXPECT_THAT(nest("if (n > 3) A[i][j] = m / (n - 3);", {"LICM"}),
              Not(HasSubstr("invariant")));
  EXPECT_THAT(nest("A[i][j] = A[i][3] * 2;", {"LICM"}),
              Not(HasSubstr("invariant")));
  EXPECT_THAT(nest("x[i] += A[i][j];", {"ScalarRepl"}),
              gives("x_r += A[i][j];"));
  EXPECT_THAT(nest("x[i] += x[j];", {"ScalarRepl"}), Not(HasSubstr("x_r")));
}

TEST(Hoisting, LeavesLocalTypesTheirMeaning) {
  EXPECT_THAT(nest("typedef float size; A[i][j] = (size)x[0] * s;", {"LICM"}),
              Not(HasSubstr("invariant")));
}

TEST(Unrolling, TakesAnyLoop) {
  constexpr StringRef unroll = R"(Unroll {"factor": 3})";
  EXPECT_THAT(nest("work(j);", unroll), gives("work((j + 2));"));
  EXPECT_THAT(transform("while (*p) work(*p++);", unroll), gives("if (!(*p))"));
  EXPECT_THAT(transform("for (i = 0; i < 12; i++) x[i] = 0;", unroll),
              Not(HasSubstr("i++")));
  EXPECT_THAT(nest("static int calls; calls++;", unroll),
              isRefusedFor("static variable"));
  EXPECT_THAT(nest("again: work(j); if (port) goto again;", unroll),
              isRefusedFor("label"));
}

TEST(Indices, AreChecked) {
  constexpr StringRef region = "for (i = 0; i < n; i++) { x[i] = 0;"
                               "for (j = 0; j < m; j++) A[i][j] = 0;"
                               "if (i) for (j = 0; j < m; j++) B[i][j] = 0; }";
  Workbench bench(makeFile(region));
  EXPECT_EQ(bench.ask("ListInnerLoops"), llvm::json::Value({"0.1", "0.2.0"}));
  EXPECT_EQ(bench.ask("LoopNestDepth"), 2);
  EXPECT_EQ(bench.ask("IsPerfectLoopNest"), false);
  EXPECT_EQ(bench.ask("IsDepAvailable"), true);
  EXPECT_EQ(Workbench(makeFile("for (i = 0; i < n; i++) x[index_[i]]++;"))
                .ask("IsDepAvailable"),
            false);
  for (const char *index :
       {"\"0.0\"", "\"1\"", "\"0.\"", "\"\"", "\"0.1.0\"", "\"-1\"", "\"x\""})
    EXPECT_THAT(bench.apply(std::string("OMPFor {\"loop\": ") + index + "}"),
                HasSubstr(R"(its loops are "0", "0.1", "0.2.0")"));
  EXPECT_THAT(bench.apply(R"(OMPFor {"loop": 3})"),
              HasSubstr("a level from 1 to 2"));
  EXPECT_THAT(bench.apply(R"(OMPFor {"loop": ["0", "0.1"]})"),
              HasSubstr("within another"));
  EXPECT_THAT(bench.apply(R"(Tiling {"factor": -4})"),
              HasSubstr("from 0 to 1048576"));
  EXPECT_THAT(bench.apply(R"(Interchange {"order": [0, 0]})"),
              HasSubstr("a permutation"));
  EXPECT_THAT(bench.apply(R"(GenericTiling {"factor": [[2, 2], [2, 2]]})"),
              HasSubstr("singular"));
}

TEST(Markers, AreChecked) {
  auto open = [](StringRef body) {
    return Workbench(("void f(int n) {\n" + body + "\n}\n").str()).error;
  };
  EXPECT_THAT(open("#pragma @Locus loop=a\nn++;"),
              HasSubstr(":2:1: error: no loop follows"));
  EXPECT_THAT(open("#pragma @Locus block=a\nn++;"),
              HasSubstr("no '#pragma @Locus endblock'"));
  EXPECT_THAT(open("#pragma @Locus endblock"), HasSubstr("no block is open"));
  EXPECT_THAT(open("#pragma @Locus lop=a"), HasSubstr("expected loop=NAME"));
  EXPECT_THAT(open("{\n#pragma @Locus block=a\n}\n#pragma @Locus endblock"),
              HasSubstr("one pair of braces"));
  EXPECT_THAT(open("m++;"),
              HasSubstr(":2:1: error: use of undeclared identifier 'm'"));
  EXPECT_EQ(
      open("#if 0\n#pragma @Locus loop=a\n#endif\n/*\n#pragma @Locus x\n*/"),
      "");
}

TEST(Markers, HashTheCodeAlone) {
  auto hash = [](StringRef region) {
    return Workbench(makeFile(region)).document->regions[0].hash;
  };
  EXPECT_EQ(hash("x[0] = 1;"), hash("/* one */ x[0]\r\n=1;"));
  EXPECT_NE(hash("x[0] = 1;"), hash("x[0] = 2;"));
}

TEST(Files, KeepTheirBytes) {
  constexpr StringRef
      before = "\xEF\xBB\xBF// caf\xE9\r\nint x[9];\r\nvoid f(int n) {\r\n"
               "\tif (n)\r\n# pragma  @ICE  LOOP = r // here\r\n\t\t",
      after = " // end\r\n\telse  x[0]=1;\r\n}";
  Workbench bench(
      (before + "for (int i = 0; i < n; i++) x[i] = i;" + after).str());
  ASSERT_EQ(bench.apply(R"(Unroll {"factor": 2})"), "");
  std::string output = bench.getOutput();
  StringRef text = output;
  EXPECT_TRUE(text.starts_with(before) && text.ends_with(after)) << output;
  EXPECT_EQ(text.count("\n"), text.count("\r\n"));
  EXPECT_EQ(Workbench(output).error, "");
}

TEST(Cxx, HasVectorsReferencesAndMembers) {
  auto swap = [](StringRef body) {
    Workbench bench((R"(#include <vector>
      struct Grid {
        std::vector<std::vector<double>> cells;
        void f(std::vector<double> &a, const std::vector<double> &b, std::vector<bool> &c) {
      #pragma @Locus loop=r
          for (std::size_t i = 1; i < a.size(); ++i)
            for (std::size_t j = 0; j < b.size(); ++j) {)" +
                     body + "}}};")
                        .str(),
                    "cpp");
    std::string error =
        bench.error.empty() ? bench.apply(interchange) : bench.error;
    return error.empty() ? bench.getOutput() : "error: " + error;
  };
  EXPECT_THAT(swap("double &sum = a[i]; sum += b[j];"),
              gives("a.data() + a.size()"));
  EXPECT_THAT(swap("cells[i][j] += 1;"), isAccepted());
  EXPECT_THAT(swap("cells[i][j] = cells[i - 1][j + 1];"),
              isRefusedFor("the flow dependence"));
  EXPECT_THAT(swap("c[i] = true;"), isRefusedFor("error"));
}

} // namespace
