//===- TunerTest.cpp - Searches that meet faults and noise ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/Report.h"
#include "Search/WisdomKeeper.h"

#include "llvm/Support/FileUtilities.h"

#include <csignal>
#include <gmock/gmock.h>
#include <unistd.h>

using namespace spiral::search;
using llvm::Error;
using llvm::Expected;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {
/// A candidate is a word: a fault, or a time and a size. A lucky one seems
/// twice as fast as it is, until the final race.
struct WordEvaluator : Evaluator {
  Expected<Measurement> measure(const Candidate &candidate,
                                const Trial *untuned, const Trial *) override {
    const std::string &word = candidate.at("word");
    if (word == "crash")
      std::raise(SIGSEGV);
    if (word == "exit")
      _exit(3);
    while (word == "hang")
      pause();
    if (word.starts_with("wrong"))
      return llvm::createStringError("it is " + word);
    double time =
        std::stod(word) / (untuned ? std::stod(untuned->artifact) : 1);
    return Measurement{{{"time", word.ends_with("lucky") ? time / 2 : time},
                        {"size", std::stod(word.substr(2))}},
                       word};
  }

  Expected<std::vector<double>> race(llvm::ArrayRef<const Trial *> trials,
                                     double) override {
    std::vector<double> seconds;
    for (const Trial *trial : trials)
      seconds.push_back(std::stod(trial->artifact));
    return seconds;
  }
};

class TunerTest : public testing::Test {
protected:
  Tuner make(const std::vector<std::string> &words, Memory memory = {}) {
    auto space = [=](Chooser &chooser) {
      return Candidate{{"word", chooser.pick<std::string>("word", words)}};
    };
    return {space, evaluator, options, std::move(memory)};
  }

  static std::string run(Tuner &tuner) {
    return llvm::toString(
        tuner.run([](const Trial &) { return Error::success(); }));
  }

  WordEvaluator evaluator;
  TuningOptions options{.strategy = Strategy::lookup("exhaustive"),
                        .budget = 600};
};
} // namespace

TEST_F(TunerTest, FaultsAreReportedAndSkipped) {
  options.timeout = 1;
  Tuner tuner = make({"4 1", "crash", "hang", "wrong", "exit", "2 1"});
  ASSERT_EQ(run(tuner), "");
  EXPECT_EQ(tuner.getBest().artifact, "2 1");
  EXPECT_THAT(
      llvm::map_to_vector(tuner.getTrials(), std::mem_fn(&Trial::failure)),
      ElementsAre("", "it crashed: Segmentation fault",
                  "it did not finish in time", "it is wrong",
                  "it exited with status 3", ""));
}

TEST_F(TunerTest, AFaultOfTheUntunedCandidateIsAnError) {
  Tuner tuner = make({"wrong", "2 1"});
  EXPECT_EQ(run(tuner), "the untuned candidate failed: it is wrong");
}

TEST_F(TunerTest, TheFinalRaceCorrectsLuck) {
  Tuner tuner = make({"4 1", "5 1 lucky", "6 1 lucky"});
  ASSERT_EQ(run(tuner), "");
  EXPECT_EQ(tuner.getBest().artifact, "4 1");
  EXPECT_EQ(tuner.getFinalists().size(), 3U);
  EXPECT_EQ(tuner.getUntunedSeconds(), 4);
}

TEST_F(TunerTest, TheBudgetEndsAHangWithoutBlame) {
  options.budget = 0.2;
  options.timeout = 600;
  Tuner tuner = make({"4 1", "hang", "2 1"});
  ASSERT_EQ(run(tuner), "");
  EXPECT_EQ(tuner.getTrials().size(), 1U);
}

TEST_F(TunerTest, TheFrontHasWhatNothingDominates) {
  options.rivalMetric = "size";
  Tuner tuner = make({"4 5", "2 9", "3 9", "5 5", "8 1", "6 4", "7 4"});
  ASSERT_EQ(run(tuner), "");
  EXPECT_THAT(llvm::map_to_vector(tuner.getParetoFront(),
                                  std::mem_fn(&Trial::artifact)),
              ElementsAre("2 9", "4 5", "6 4", "8 1"));
}

TEST_F(TunerTest, ASearchResumesFromWisdom) {
  llvm::SmallString<128> path;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("wisdom", "yaml", path));
  llvm::FileRemover remover(path);
  auto search = [&](const std::vector<std::string> &words) {
    Wisdom wisdom = llvm::cantFail(Wisdom::read(path));
    WisdomKeeper keeper(&wisdom, {"p: 'q' # \"r\"", "f64", "", "cpu", "time"},
                        [](const Candidate &) { return ""; });
    Tuner tuner = make(words, keeper.recall());
    llvm::cantFail(
        tuner.run([&](const Trial &) { return keeper.checkpoint(tuner); }));
    llvm::cantFail(keeper.finish(tuner));
    return llvm::map_to_vector(tuner.getTrials(),
                               std::mem_fn(&Trial::artifact));
  };
  auto getWinner = [&] {
    return llvm::cantFail(Wisdom::read(path)).entries.at(0).choices.at("word");
  };

  EXPECT_THAT(search({"4 1", "6 1", "3 1"}), ElementsAre("4 1", "6 1", "3 1"));
  EXPECT_THAT(search({"4 1", "6 1", "3 1", "5 1 lucky"}),
              ElementsAre("4 1", "3 1", "5 1 lucky"));
  EXPECT_EQ(getWinner(), "3 1");
  // With another untuned kernel, the scores have lapsed.
  EXPECT_THAT(search({"8 1", "6 1"}), ElementsAre("8 1", "3 1", "6 1"));
  EXPECT_EQ(getWinner(), "3 1");
}

TEST_F(TunerTest, ThePageKeepsTextAsText) {
  Tuner tuner = make({"4 1", "wrong <script>"});
  ASSERT_EQ(run(tuner), "");
  std::string page = Report{tuner, {.problem = "a<b & {{c}}"}}.getPage("");
  EXPECT_THAT(page, HasSubstr("<h1>a&lt;b &amp; {{c}}</h1>"));
  EXPECT_THAT(page, HasSubstr("it is wrong &lt;script&gt;"));
  EXPECT_THAT(page, testing::Not(HasSubstr("<script")));
}
