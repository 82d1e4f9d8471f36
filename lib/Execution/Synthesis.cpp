//===- Synthesis.cpp - Measuring a circuit with Yosys ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/Synthesis.h"

#include "Execution/Programs.h"

#include "llvm/Support/JSON.h"

using namespace spiral;
using llvm::Error;
using llvm::Expected;

Expected<std::string> spiral::findYosys() {
  return findProgram("YOSYS", "yosys", "install Yosys, or name it in YOSYS");
}

/// Inverters do not count: Yosys gives one to each flip-flop whose enable is
/// the complement of a register, where a device needs one in all.
static void addCells(rtl::Area &area, StringRef type, int64_t count) {
  if (type.starts_with("RAMB"))
    area.blockRAMs += count * (type.starts_with("RAMB36") ? 2 : 1);
  else if (type.starts_with("RAM"))
    area.luts += count * (type.ends_with("M") ? 4 : 2);
  else if (type.starts_with("LUT") || type.starts_with("SRL"))
    area.luts += count;
  else if (type.starts_with("FD"))
    area.flipFlops += count;
  else if (type.starts_with("DSP"))
    area.dsps += count;
}

Expected<rtl::Area> spiral::synthesize(StringRef yosys, StringRef verilog,
                                       StringRef top, unsigned mostSeconds) {
  Expected<TemporaryFolder> folder = TemporaryFolder::create();
  if (!folder)
    return folder.takeError();
  std::string source = *folder / "core.v", log = *folder / "log", text;
  std::string script =
      ("synth_xilinx -flatten -noiopad -noclkbuf -top " + top + "; stat -json")
          .str();
  if (Error error = writeContents(source, verilog))
    return error;
  if (Error error =
          execute({yosys, "-qq", "-l", log, "-p", script, source}, mostSeconds))
    return error;
  if (Error error = readContents(log).moveInto(text))
    return error;

  StringRef cells = StringRef(text).rsplit("\"num_cells_by_type\":").second;
  auto counts = llvm::json::parse<std::map<std::string, int64_t>>(
      cells.take_front(cells.find('}') + 1));
  if (!counts)
    return llvm::createStringError("cannot read the statistics of Yosys: " +
                                   llvm::toString(counts.takeError()));
  rtl::Area area;
  for (const auto &[type, count] : *counts)
    addCells(area, type, count);
  return area;
}
