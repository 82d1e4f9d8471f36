//===- CoreReport.cpp - The designs of a core, compared -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CoreReport.h"

#include "llvm/Support/Mustache.h"

using namespace spiral;
using llvm::formatv;
namespace json = llvm::json;

constexpr llvm::StringLiteral page = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{problem}}: throughput against area</title>
<style>
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
h1 { overflow-wrap: anywhere; }
table { border-collapse: collapse; width: 100%; }
th, td { border-top: 1px solid #8884; padding: .2rem .5rem; text-align: right; }
.front { font-weight: bold; }
</style>
</head>
<body>
<h1>{{problem}} in {{type}}</h1>
<p>{{effort}}. The most throughput for each slice: <code>{{best}}</code>.</p>
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 500" font-size="12" fill="currentColor"
     role="img" aria-label="Throughput against area">
{{#rows}}<line x1="70" x2="770" y1="{{at}}" y2="{{at}}" stroke="#888" opacity=".25"/>
<text x="62" y="{{at}}" dy="4" text-anchor="end">{{label}}</text>
{{/rows}}
{{#columns}}<line y1="40" y2="450" x1="{{at}}" x2="{{at}}" stroke="#888" opacity=".25"/>
<text x="{{at}}" y="468" text-anchor="middle">{{label}}</text>
{{/columns}}
<text x="420" y="492" text-anchor="middle">area in slices</text>
<text transform="translate(14 245) rotate(-90)" text-anchor="middle">throughput in elements per cycle</text>
{{#legend}}<text x="{{x}}" y="20" fill="{{colour}}" font-weight="bold">radix {{radix}}</text>{{/legend}}
<polyline points="{{line}}" fill="none" stroke="#888" stroke-width="1.5"/>
{{#designs}}<g transform="translate({{x}} {{y}})"><title>{{flags}}</title>
<rect x="-5" y="-5" width="10" height="10" rx="{{corner}}" stroke="{{colour}}" stroke-width="2" fill="{{fill}}"/>
</g>
{{/designs}}
{{#labels}}<text x="{{x}}" y="{{y}}" dx="-8" dy="-7" text-anchor="end">{{text}}</text>
{{/labels}}
</svg>
<p>Circles stream, and squares iterate. Filled ones are counted by Yosys for Xilinx's 7 series, and
hollow ones are estimated. The line joins the designs that no other beats in both, with their block
RAMs of 18 kbit and DSP blocks.</p>
<table>
<tr><th>Width<th>Radix<th>Reuse<th>Cycles per frame<th>Latency
<th>Slices<th>LUTs<th>Flip-flops<th>Block RAMs<th>DSPs<th>Area from
{{#designs}}<tr{{#pareto}} class="front"{{/pareto}}><td>{{width}}<td>{{radix}}<td>{{reuse}}
<td>{{cycles_per_frame}}<td>{{latency}}<td>{{slices}}<td>{{luts}}
<td>{{flip_flops}}<td>{{block_rams}}<td>{{dsps}}<td>{{area_from}}
{{/designs}}
</table>
</body>
</html>
)html";

static StringRef getReuse(const Design &design) {
  return design.iterative ? "iterative" : "streaming";
}
static StringRef getSource(const Design &design) {
  return design.isMeasured ? "Yosys" : "estimate";
}

std::string Design::getFlags() const {
  return formatv("--width={0} --radix={1} --reuse={2}", width, radix,
                 getReuse(*this));
}

std::vector<const Design *> CoreReport::getParetoFront() const {
  auto sorted = llvm::to_vector(llvm::make_pointer_range(designs));
  std::ranges::stable_sort(sorted, {}, [](const Design *design) {
    return std::pair(design->area.getSlices(), design->cyclesPerFrame);
  });
  std::vector<const Design *> front;
  for (const Design *design : sorted)
    if (front.empty() || design->cyclesPerFrame < front.back()->cyclesPerFrame)
      front.push_back(design);
  return front;
}

const Design &CoreReport::getBest() const {
  return *std::ranges::min(getParetoFront(), {}, [](const Design *design) {
    return design->area.getSlices() * design->cyclesPerFrame;
  });
}

static std::string describeEffort(ArrayRef<Design> designs) {
  return formatv("{0} designs, {1} of them synthesised by Yosys",
                 designs.size(),
                 llvm::count_if(designs, std::mem_fn(&Design::isMeasured)));
}

std::string CoreReport::getSummary() const {
  constexpr const char *row =
      "{0,7} {1,6} {2,-10} {3,13} {4,8} {5,7} {6,5} {7,5}  {8}\n";
  std::string text =
      formatv("{0} in {1}: {2}\nPareto front of throughput against area:\n",
              problem, type, describeEffort(designs));
  text += formatv(row, "width", "radix", "reuse", "cycles/frame", "latency",
                  "slices", "BRAM", "DSP", "area from");
  for (const Design *design : getParetoFront())
    text += formatv(row, design->width, design->radix, getReuse(*design),
                    design->cyclesPerFrame, design->latency,
                    design->area.getSlices(), design->area.blockRAMs,
                    design->area.dsps, getSource(*design));
  return text + "Most throughput for each slice: " + getBest().getFlags() +
         "\n";
}

json::Object CoreReport::getLog() const {
  std::vector<const Design *> front = getParetoFront();
  json::Array entries;
  for (const Design &design : designs)
    entries.push_back(
        json::Object{{"width", design.width},
                     {"radix", design.radix},
                     {"reuse", getReuse(design)},
                     {"flags", design.getFlags()},
                     {"latency", design.latency},
                     {"cycles_per_frame", design.cyclesPerFrame},
                     {"multipliers", design.resources.multipliers},
                     {"ram_bits", design.resources.ramBits},
                     {"slices", design.area.getSlices()},
                     {"luts", design.area.luts},
                     {"flip_flops", design.area.flipFlops},
                     {"block_rams", design.area.blockRAMs},
                     {"dsps", design.area.dsps},
                     {"area_from", getSource(design)},
                     {"pareto", llvm::is_contained(front, &design)}});
  return json::Object{{"problem", problem},
                      {"type", type},
                      {"best", getBest().getFlags()},
                      {"designs", std::move(entries)}};
}

namespace {
/// Maps values to pixels by their logarithms, with a tick at each power of two.
struct Axis {
  Axis(ArrayRef<double> values, double from, double to)
      : least(std::floor(std::log2(std::ranges::min(values)) - 0.3)),
        most(std::ceil(std::log2(std::ranges::max(values)) + 0.1)), from(from),
        to(to) {}

  int64_t operator()(double value) const {
    return std::lround(
        std::lerp(from, to, (std::log2(value) - least) / (most - least)));
  }
  json::Array getTicks() const {
    json::Array ticks;
    for (int power : llvm::seq_inclusive(least, most))
      ticks.push_back(json::Object{
          {"at", (*this)(std::exp2(power))},
          {"label", (power < 0 ? "1/" : "") +
                        std::to_string(int64_t{1} << std::abs(power))}});
    return ticks;
  }

  int least, most;
  double from, to;
};
} // namespace

std::string CoreReport::getPage() const {
  auto getSlices = [](const Design &design) {
    return static_cast<double>(design.area.getSlices());
  };
  Axis x(llvm::map_to_vector(designs, getSlices), 70, 770);
  Axis y(llvm::map_to_vector(designs, std::mem_fn(&Design::getThroughput)), 450,
         40);
  constexpr StringLiteral palette[] = {"#2b7bd6", "#e07b00", "#1a9e6a",
                                       "#c2418f", "#8a63d2"};
  std::map<int64_t, StringRef> colours;
  for (const Design &design : designs)
    colours.try_emplace(design.radix,
                        palette[colours.size() % std::size(palette)]);

  json::Object data = getLog();
  for (auto [design, entry] :
       llvm::zip_equal(designs, *data.getArray("designs"))) {
    json::Object &dot = *entry.getAsObject();
    dot["x"] = x(getSlices(design));
    dot["y"] = y(design.getThroughput());
    dot["corner"] = design.iterative ? 0 : 5;
    dot["colour"] = colours[design.radix];
    dot["fill"] = design.isMeasured ? colours[design.radix] : "none";
    // Mustache would print a large number with an exponent.
    for (auto &[name, value] : dot)
      if (std::optional<int64_t> number = value.getAsInteger())
        value = std::to_string(*number);
  }
  json::Array legend;
  for (auto [radix, colour] : colours)
    legend.push_back(json::Object{
        {"x", 70 + 70 * legend.size()}, {"radix", radix}, {"colour", colour}});
  std::string line, html;
  json::Array labels;
  constexpr int64_t lineHeight = 12;
  int64_t lastRow = std::numeric_limits<int64_t>::max();
  for (const Design *design : getParetoFront()) {
    int64_t column = x(getSlices(*design)), row = y(design->getThroughput());
    line += formatv("{0},{1} ", column, row);
    if (row + lineHeight > lastRow)
      continue;
    lastRow = row;
    labels.push_back(
        json::Object{{"x", column},
                     {"y", row},
                     {"text", formatv("({0}, {1})", design->area.blockRAMs,
                                      design->area.dsps)}});
  }
  data["labels"] = std::move(labels);
  data["effort"] = describeEffort(designs);
  data["rows"] = y.getTicks();
  data["columns"] = x.getTicks();
  data["legend"] = std::move(legend);
  data["line"] = line;

  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::mustache::MustacheContext context(allocator, saver);
  llvm::raw_string_ostream os(html);
  llvm::mustache::Template(page, context).render(std::move(data), os);
  return html;
}
