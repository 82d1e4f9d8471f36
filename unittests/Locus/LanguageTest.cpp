//===- LanguageTest.cpp - Values, statements and messages -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"

#include <random>

using namespace spiral;
using namespace spiral::locus;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::StartsWith;

/// Programs, and what is expected of each.
using Cases = std::initializer_list<std::pair<std::string, std::string>>;

static std::string repeat(StringRef text, size_t times) {
  return llvm::join(std::vector<StringRef>(times, text), "");
}

TEST_F(LocusTest, EvaluatesExpressions) {
  for (const auto &[expression, value] : Cases{
           {"1 + 2 * 3 ** 2, -2 ** 2, 2 ** 3 ** 2, 2 ** -1", "19 -4 512 0.5"},
           {"8 / 2, 7 / 2, -7 // 2, -7 % 3, 7.5 % 2", "4 3.5 -4 2 1.5"},
           {"1e3, .5, 0x1e+1, 010, 2.", "1000.0 0.5 31 10 2.0"},
           {"1 < 2 <= 2, 3 > 2 > 2, 1 == 1.0, [1] != [2]",
            "True False True True"},
           {"0 || 2, 0 && 1 / 0, not 0 and 1, !1 or None", "2 0 1 None"},
           {"2 in [1, 2], 'b' not in 'abc', 1 in {1: 2}", "True False True"},
           {R"('a' + "\x41\d" * 2, ["\n\""])", R"(aA\dA\d ["\n\""])"},
           {"(1,), (), (1, 2) + (3,), [0] * 2", "(1,) () (1, 2, 3) [0, 0]"},
           {"1..3, 1 .. 2*4-1 .. 3, 3..1..-1", "[1, 2, 3] [1, 4, 7] [3, 2, 1]"},
           {"seq(0, 3), seq(2), range(5, 0, -2)", "[0, 1, 2] [0, 1] [5, 3, 1]"},
           {"[1, 2, 3][-1], 'abcd'[1:-1], (1, 2)[:1]", "3 bc (1,)"},
           {"dict(a=1), dict([(1, 2)]), {(1, 2): 3}[1, 2]",
            R"({"a": 1} {1: 2} 3)"},
           {"len('ab'), min(3, 1), max([1, 4]), sum(1..4), abs(-2)",
            "2 1 4 10 2"},
           {"int('12'), int(-2.9), float(2), bool([])", "12 -2 2.0 False"},
           {"sorted([(2, 1), (1, 2)]), reversed(1..2)",
            "[(1, 2), (2, 1)] [2, 1]"},
           {"'.'.join([0] * 3), 'a b'.split(), ' A'.strip().lower()",
            R"(0.0.0 ["a", "b"] a)"},
           {"'a.b'.replace('.', '::').upper(), 'ab'.endswith('b')",
            "A::B True"},
           {"getenv('NO_SUCH_VARIABLE', 'x'), innermost", "x innermost"},
       })
    EXPECT_EQ(print("print " + expression + ";"), value) << expression;
}

TEST_F(LocusTest, ExecutesStatements) {
  for (const auto &[program, output] : Cases{
           {"a, (b, c) = 1, [2, 3]; a, b = b, a; print(a, b, c);", "2 1 3"},
           {"a = [3]; b = a; b.append(1); b.extend([2, 5]); b.insert(0, 4);"
            "b.remove(5); a[0] += 2; a.sort(); print a.pop(), a.index(2), b;",
            "6 1 [1, 2, 3]"},
           {"d = dict(); d['a'] = 1; d.update({'b': 2, 'c': 3}); d.pop('a');"
            "print d['c'], d.get('a', 0), d.items(), d == {'c': 3, 'b': 2};",
            R"(3 0 [("b", 2), ("c", 3)] True)"},
           {"s = 0; for (i = 0; i < 9; i++) { if i == 1 { continue; }"
            "elif (i == 4) { break; } else { s += i; } } print s, i;",
            "5 4"},
           {"n = 1; while n < 9 { n *= 2; } print n;", "16"},
           {"for k, v in {1: 2}.items() { print k + v; }"
            "for (c in 'x') { print c; }",
            "3\nx"},
           {"print f(4), g(b=1, a=2), g(3);"
            "def f(n) { while True { if n { return n * f(n - 1); } return 1; } "
            "}"
            "def g(a, b=a + 1) { return a, b; }",
            "24 (2, 1) (3, 4)"},
           {"x = 1; def f() { x = x + 1; return x; } print f(), x;", "2 1"},
           {"x = 1; { x = 2; } if True { y = 3; } print x, y;", "2 3"},
           {"n = 1; Module M { n = 2; def f() { return g() + n; }"
            "def g() { return 10; } } print M.f(), M.n, n;",
            "12 2 1"},
           {"Query twice() { return 2 * Query.Depth(); }"
            "CodeReg r { print twice(), Query.Echo(a=(1, 2.5), b=None); }",
            R"(6 {"a": [1, 2.5]})"},
           {"\xEF\xBB\xBF\r\n\tx = 1; # note\r\n\r\nNone; print x;\r\n", "1"},
           {std::string("\xFF\xFEp\0r\0i\0n\0t\0 \0'\0\xE9\0'\0;\0", 22), "é"},
           {"", ""},
       })
    EXPECT_EQ(print(program), output) << program;
}

TEST_F(LocusTest, BindsArguments) {
  EXPECT_EQ(transform(R"(import "Pips"; extern Pips.Tiling;
      Module My { OptSeq Go(n=2) { BuiltIn.External("go", n=n); } }
      CodeReg r {
        pips.TILING("0", factor=(4, 8)); Pips.Unroll(2, loop=None); My.Go();
      })"),
            R"(ijk Tiling(factor=[4,8],loop="0") Unroll(factor=2) )"
            R"(External(command="go",n=2))");
}

TEST_F(LocusTest, TakesExternsFromTheEnvironment) {
  setenv("SPIRAL_TEST_CORES", "4", /*overwrite=*/1);
  EXPECT_EQ(print("extern SPIRAL_TEST_CORES; print SPIRAL_TEST_CORES + 1;"),
            "5");
  EXPECT_THAT(print("extern SPIRAL_UNSET; print SPIRAL_UNSET;"),
              HasSubstr("1:28: error: 'SPIRAL_UNSET' is extern"));
}

TEST_F(LocusTest, ImportsEachFileOnce) {
  write("lib/base.locus", "print 'base'; def one() { return 1; }");
  write("lib/left.locus", "import 'base'; CodeReg other {}");
  write("lib/right.locus", "import '../lib/base.locus';");
  EXPECT_EQ(print("import 'lib/left'; import 'lib/right'; print one();"),
            "base\n1");
  EXPECT_THAT(interpreter->getWarnings().vec(),
              testing::ElementsAre(HasSubstr("left.locus:1:24: warning")));
  write("a.locus", "\nimport 'p';");
  EXPECT_EQ(print("import 'a';"),
            "a.locus:2:8: error: the imports form a cycle: "
            "p.locus -> a.locus -> p.locus");
}

TEST_F(LocusTest, ShowsTheLine) {
  EXPECT_EQ(load("CodeReg r {\r\n  x = 1\r\n}"),
            "p.locus:2:8: error: expected ';'\n  x = 1\n       ^");
}

TEST_F(LocusTest, FindsMistakesBeforeAnyRun) {
  for (const auto &[program, message] : Cases{
           {"x = “a”;", "5: error: “ is a typographic quote"},
           {"x = 'a;", "5: error: the string does not end"},
           {"x = 0.0.1;", "5: error: the index of a loop is a string"},
           {"x = 99999999999999999999;", "5: error: this is not an integer"},
           {"x = \x01;", "5: error: unexpected byte 0x01"},
           {"// note", "1: error: expected a value, but found '//'; comments"},
           {"CodeReg r { x = 1;", "11: error: this '{' is never closed"},
           {"Codereg r {}", "1: error: expected a statement, CodeReg"},
           {"x = (1", "7: error: expected ')', but the file ends"},
           {"*x = 1;", "1: error: an assignment cannot be optional"},
           {"f() = 1;", "1: error: only a variable or an item"},
           {"break;", "1: error: 'break' is outside a loop"},
           {"return;", "1: error: there is nothing to return from"},
           {"if 0 { def f() {} }", "12: error: this must be at the top level"},
           {"def f() {} def f() {}", "16: error: f is already defined at p."},
           {"import 'Pipz';", "8: error: there is no module or file \"Pipz\"; "
                              "did you mean 'Pips'?"},
           {"CodeReg s {}",
            "9: error: there is no region 's'; did you mean 'r'?"},
           {"tile = 1; if 0 { tlie; }", "18: error: unknown variable 'tlie'; "
                                        "did you mean 'tile'?"},
           {"Pipz.Tiling();", "1: error: unknown module 'Pipz'; did you mean"},
           {"extern Pips.Tile;", "13: error: Pips has no 'Tile'; did you mean "
                                 "'Tiling'?"},
           {"Pips.Depth();", "6: error: Pips has no 'Depth'; did you mean "
                             "'BuiltIn.Depth'?"},
           {"integr(1..2);", "1: error: unknown function 'integr'"},
           {"integer(1, 2);", "1: error: expected a range"},
           {"len();", "1: error: too few arguments for len"},
           {"[].push(1);", "4: error: unknown method 'push'"},
           {"def f() { Query.Depth(); }",
            "11: error: Query.Depth reads a region"},
           {"Query q() { Pips.Unroll(); }", "13: error: Pips.Unroll changes a"},
           {"OptSeq s() {} Search { s(); }", "24: error: s changes a region"},
           {"CodeReg r { Pips.Tiling(0); }", "13: error: Pips.Tiling needs the "
                                             "argument 'factor'"},
           {"CodeReg r { Pips.Unroll(fact=1); }",
            "25: error: Pips.Unroll has no parameter 'fact'; did you mean"},
           {"CodeReg r { Pips.Unroll(1, factor=1); }",
            "28: error: 'factor' is given twice"},
           {"CodeReg r { Pips.Unroll(1, 2, 3); }", "31: error: too many"},
           {"CodeReg r { Pips.Unroll(loop=1, 2); }",
            "33: error: this argument"},
       })
    EXPECT_THAT(load(program), StartsWith("p.locus:1:" + message));
}

TEST_F(LocusTest, LocatesMistakesOfARun) {
  for (const auto &[program, message] : Cases{
           {"1 % 0;", "3: error: division by zero"},
           {"2 ** 63;", "3: error: 2 ** 63 does not fit into 64 bits"},
           {"(-2) ** 63 / -1;",
            "12: error: -9223372036854775808 / -1 does not"},
           {"1e308 * 10;", "7: error: the result is not a finite number"},
           {"'a' + 1;",
            "5: error: cannot apply '+' to a string and an integer"},
           {"1 < 'a';", "3: error: cannot compare an integer with a string"},
           {"[1][1];", "4: error: index 1 is outside a list of length 1"},
           {"dict()['a'];", "7: error: the dictionary has no key \"a\""},
           {"t = 1, 2; t[0] = 3;", "12: error: a tuple cannot be changed"},
           {"a, b = [1];", "1: error: expected 2 values, but there are 1"},
           {"{ x = 1; } x;", "12: error: 'x' has no value here"},
           {"loginteger(0..8);",
            "1: error: the range of loginteger must begin"},
           {"integer(1..8..0);", "1: error: the step must be positive"},
           {"CodeReg r { Pips.Tiling(0, None); }",
            "13: error: Pips.Tiling needs"},
           {"CodeReg r { Pips.Unroll('wrong'); }",
            "13: error: Pips.Unroll: there is no such loop"},
       })
    EXPECT_THAT(transform(program), StartsWith("p.locus:1:" + message));
}

TEST_F(LocusTest, StopsWhatWouldNotEnd) {
  for (const auto &[program, message] : Cases{
           {"for i in 1..3 { while 1 { for j in 1..9999 {} } }",
            "1:17: error: this loop seems endless"},
           {"def f() { f(); } f();",
            "1:11: error: this recursion seems endless"},
           {"def f() { " + repeat("-", 200) + "f(); } f();",
            "nested too deeply"},
           {"s = 'a'; while 1 { s += s; }",
            "1:22: error: the result is longer"},
           {"[0] * 10 ** 15;", "1:5: error: the result is longer"},
           {"seq(10 ** 15);", "1:1: error: the result is longer"},
           {"a = []; a.append(a); print a;", "1:22: error: the value contains"},
           {"a = []; for i in 1..60 { a = [a, a]; } a == a;", "has not ended"},
           {"while 1 { enum(1, 2); }", "at most 10000 choices"},
           {"CodeReg r { while 1 { Pips.Unroll(); } }", "at most 1000 steps"},
           {"CodeReg r { while Query.Depth() { Pips.Unroll(); } }",
            "at most 200 different queries"},
           {repeat("(", 100'000), "nested more than 256 deep"},
           {repeat("{", 100'000), "nested more than 256 deep"},
           {repeat("* ", 100'000), "nested more than 256 deep"},
           {repeat("1+", 100'000), "nested more than 256 deep"},
       })
    EXPECT_THAT(print(program), HasSubstr(message)) << program.substr(0, 80);
}

TEST_F(LocusTest, SurvivesDamagedPrograms) {
  SmallVector<StringRef> words;
  llvm::SplitString(
      "Module M { k = 2 ; Query q ( a , b = [ 1 , 2 ] ) { return b [ a : ] ; } "
      "} "
      "d = dict ( x = 1.5 ) ; Search { c = enum ( 'a' , 'b' ) + str ( d ) ; } "
      "CodeReg r { u , v = permutation ( 0 .. M . k - 1 ) ; "
      "for i in M . q ( u ) { d [ i ] = logfloat ( 1 .. 2 .. 2 ) ; } "
      "if not v < 1 { d . pop ( 'x' ) ; } else { u += len ( d ) ; } "
      "{ * Pips . Unroll ( d ) ; } OR { print Query . Depth ( ) ; } }",
      words);
  ASSERT_EQ(count(llvm::join(words, " ")), "36");
  for (unsigned seed = 0; seed < 1500; ++seed) {
    std::mt19937 random(seed);
    SmallVector<StringRef> damaged = words;
    damaged[random() % words.size()] =
        seed % 4 ? words[random() % words.size()] : "";
    std::string program = llvm::join(damaged, " ");
    ASSERT_THAT(count(program),
                MatchesRegex("[0-9]+|p.locus:1:[0-9]+: error: .+"))
        << "seed " << seed << ": " << program;
  }
}
