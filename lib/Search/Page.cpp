//===- Page.cpp - A search as a web page ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/Report.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Mustache.h"

using namespace spiral;
using namespace spiral::search;
using llvm::formatv;
using llvm::StringRef;
namespace json = llvm::json;

constexpr llvm::StringLiteral page = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{problem}}: tuning report</title>
<style>
:root { color-scheme: light dark; --accent: #2b7bd6; --faint: #8884; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }
h1, code { overflow-wrap: anywhere; }
h1 { margin-bottom: 0; }
h2 { font-size: 1.15rem; margin: 1.8rem 0 .4rem; }
.lead { font-size: 1.3rem; color: var(--accent); margin: .3rem 0; }
.charts { display: grid; gap: 0 2rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 24rem), 1fr)); }
svg { width: 100%; max-width: 36rem; overflow: visible; }
svg text { font-size: 12px; fill: currentColor; }
svg line { stroke: var(--faint); }
svg circle { fill: #888; opacity: .65; }
svg rect { fill: var(--accent); }
svg polyline { fill: none; stroke: var(--accent); stroke-width: 2.5; }
table { border-collapse: collapse; width: 100%; }
td { border-top: 1px solid var(--faint); padding: .3rem .8rem .3rem 0; vertical-align: top; }
td:first-child { white-space: nowrap; }
code { font-size: .85rem; }
ul { list-style: none; margin: 0; padding-left: 1rem; border-left: 2px solid var(--faint); }
.formula { font: 1.05rem/1.9 serif; }
.scripts { display: inline-flex; flex-direction: column; vertical-align: middle; font-size: .68em; line-height: 1.1; }
</style>
</head>
<body>
<h1>{{problem}}</h1>
<p class="lead">{{best}}</p>
<p>{{type}} on {{cpu}}: {{effort}}.</p>
<div class="charts">
{{#charts}}
<section>
<h2>{{title}}</h2>
<svg viewBox="0 0 520 290" role="img" aria-label="{{title}}">
{{#rows}}<line x1="90" x2="490" y1="{{at}}" y2="{{at}}"/>
<text x="84" y="{{at}}" dy="4" text-anchor="end">{{label}}</text>{{/rows}}
{{#columns}}<text x="{{at}}" y="278" text-anchor="middle">{{label}}</text>{{/columns}}
{{#bars}}<rect x="{{x}}" y="{{y}}" width="18" height="{{height}}"/>{{/bars}}
{{#dots}}<circle cx="{{x}}" cy="{{y}}" r="3"><title>{{label}}</title></circle>{{/dots}}
<polyline points="{{line}}"/>
</svg>
<p>{{caption}}</p>
</section>
{{/charts}}
</div>
{{{explanation}}}
{{#tables}}
<h2>{{title}}</h2>
<table>
{{#trials}}<tr><td>{{value}}</td><td><code>{{choices}}</code></td></tr>{{/trials}}
</table>
{{/tables}}
</body>
</html>
)html";

namespace {

/// Maps values to pixels.
struct Axis {
  int operator()(double value) const {
    double fraction = most > least ? (value - least) / (most - least) : 0;
    return std::lround(std::lerp(from, to, std::clamp(fraction, 0.0, 1.0)));
  }

  json::Array getTicks(llvm::function_ref<std::string(double)> label) const {
    json::Array ticks;
    for (int n = 0; n <= (most > least ? 4 : 0); ++n) {
      double value = std::lerp(least, most, n / 4.0);
      ticks.push_back(
          json::Object{{"at", (*this)(value)}, {"label", label(value)}});
    }
    return ticks;
  }

  double least, most, from, to;
};

constexpr double left = 90, right = 490, bottom = 258, top = 10;

class Charts {
public:
  explicit Charts(const Report &report)
      : report(report), options(report.tuner.getOptions()) {
    for (const Trial &trial : report.tuner.getTrials())
      if (trial.failure.empty())
        trials.push_back(&trial);
  }

  json::Object getProgress() const;
  json::Object getSpread() const;
  json::Object getTradeOffs() const;

private:
  Axis getAxis(StringRef metric, double from, double to) const;
  json::Array getTicks(const Axis &axis, StringRef metric) const {
    return axis.getTicks(
        [&](double value) { return report.format(metric, value); });
  }

  const Report &report;
  const TuningOptions &options;
  std::vector<const Trial *> trials;
};

} // namespace

static json::Object getDot(int x, int y, const Trial &trial) {
  return json::Object{{"x", x}, {"y", y}, {"label", describe(trial.candidate)}};
}

/// A few very poor candidates would squeeze all the others into a corner.
Axis Charts::getAxis(StringRef metric, double from, double to) const {
  auto values = llvm::map_to_vector(
      trials, [&](const Trial *trial) { return trial->get(metric); });
  llvm::sort(values);
  return {values.front(),
          std::max(values[values.size() * 9 / 10], trials[0]->get(metric)),
          from, to};
}

json::Object Charts::getProgress() const {
  Axis x{0, options.clock.seconds(), left, right};
  Axis y = getAxis(options.metric, bottom, top);
  json::Array dots;
  std::string line;
  int best = y(trials.front()->get(options.metric));
  for (const Trial *trial : trials) {
    int time = x(trial->seconds), own = y(trial->get(options.metric));
    dots.push_back(getDot(time, own, *trial));
    line += formatv("{0},{1} {0},{2} ", time, best, std::max(best, own));
    best = std::max(best, own);
  }
  return json::Object{
      {"title", "Progress"},
      {"caption", "Each candidate as it was measured, and the best so far. "
                  "The worst tenth lie on the top line."},
      {"rows", getTicks(y, options.metric)},
      {"columns",
       x.getTicks([](double s) { return formatv("{0:f1} s", s).str(); })},
      {"dots", std::move(dots)},
      {"line", line + formatv("{0},{1}", x(x.most), best).str()}};
}

json::Object Charts::getSpread() const {
  constexpr int bins = 20, width = (right - left) / bins;
  Axis x = getAxis(options.metric, left, right);
  std::array<int, bins> counts = {};
  for (const Trial *trial : trials)
    ++counts[std::min<int>((x(trial->get(options.metric)) - left) / width,
                           bins - 1)];
  Axis y{0, 4 * std::ceil(*llvm::max_element(counts) / 4.0), bottom, top};
  json::Array bars;
  for (auto [bin, count] : llvm::enumerate(counts))
    bars.push_back(json::Object{{"x", left + 1 + bin * width},
                                {"y", y(count)},
                                {"height", bottom - y(count)}});
  return json::Object{
      {"title", "Spread"},
      {"caption", "How many candidates have each value. The last bar includes "
                  "the worst tenth."},
      {"rows", y.getTicks([](double n) { return std::to_string(int(n)); })},
      {"columns", getTicks(x, options.metric)},
      {"bars", std::move(bars)}};
}

json::Object Charts::getTradeOffs() const {
  std::vector<const Trial *> front = report.tuner.getParetoFront();
  Axis x = getAxis(options.rivalMetric, left, right);
  Axis y = getAxis(options.metric, bottom, top);
  x.most = std::max(x.most, front.front()->get(options.rivalMetric));
  y.most = std::max(y.most, front.back()->get(options.metric));
  json::Array dots;
  for (const Trial *trial : trials)
    dots.push_back(getDot(x(trial->get(options.rivalMetric)),
                          y(trial->get(options.metric)), *trial));
  std::string line;
  for (const Trial *trial : front)
    line += formatv("{0},{1} ", x(trial->get(options.rivalMetric)),
                    y(trial->get(options.metric)));
  return json::Object{
      {"title", "Trade-offs"},
      {"caption", "The line joins the candidates that no other beats in both."},
      {"rows", getTicks(y, options.metric)},
      {"columns", getTicks(x, options.rivalMetric)},
      {"dots", std::move(dots)},
      {"line", line}};
}

std::string Report::getPage(StringRef explanation) const {
  const TuningOptions &options = tuner.getOptions();
  json::Array tables;
  auto addTable = [&](const char *title, llvm::ArrayRef<const Trial *> trials) {
    json::Array rows;
    for (const Trial *trial : trials) {
      std::string value = json::fixUTF8(trial->failure);
      for (StringRef metric : {options.metric, options.rivalMetric})
        if (trial->values.contains(metric))
          value +=
              (value.empty() ? "" : ", ") + format(metric, trial->get(metric));
      if (trial == &tuner.getTrials().front())
        value += " (untuned)";
      rows.push_back(json::Object{{"value", value},
                                  {"choices", describe(trial->candidate)}});
    }
    if (!rows.empty())
      tables.push_back(
          json::Object{{"title", title}, {"trials", std::move(rows)}});
  };

  Charts charts(*this);
  json::Array figures{charts.getProgress(), charts.getSpread()};
  addTable("Winner", &tuner.getBest());
  if (!options.rivalMetric.empty()) {
    figures.push_back(charts.getTradeOffs());
    addTable("Pareto front", tuner.getParetoFront());
  }
  addTable("Final race", tuner.getFinalists());
  addTable("Failures",
           llvm::filter_to_vector(
               llvm::make_pointer_range(tuner.getTrials()),
               [](const Trial *trial) { return !trial->failure.empty(); }));

  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::mustache::MustacheContext context(allocator, saver);
  std::string html;
  llvm::raw_string_ostream os(html);
  llvm::mustache::Template(page, context)
      .render(json::Object{{"problem", key.problem},
                           {"type", key.type},
                           {"cpu", key.cpu},
                           {"best", describeBest()},
                           {"effort", describeEffort()},
                           {"charts", std::move(figures)},
                           {"explanation", explanation},
                           {"tables", std::move(tables)}},
              os);
  return html;
}
