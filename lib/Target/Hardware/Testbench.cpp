//===- Testbench.cpp - A test bench for a core ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Hardware/Export.h"

#include "Names.h"

#include "llvm/ADT/StringExtras.h"

using namespace spiral;

constexpr const char *testbench =
    R"sv(// Runs {0} three times over the same frames: at full speed; with random stalls on both
// sides, until a reset in mid-frame; and with such stalls to the end. It prints PASS, or
// fails at the first fault. Any simulator will do, for example:
//   iverilog -g2012 -o run CORE.sv THIS.sv && vvp run

module {0}_tb;
  localparam integer BITS = {1}, BEATS = {2}, TOTAL = {3} * BEATS;
  localparam integer LATENCY = {4}, CYCLES_PER_FRAME = {5};

  reg [BITS-1:0] inputs [0:TOTAL-1];
  reg [BITS-1:0] expected [0:TOTAL-1];
  reg aclk = 0, aresetn = 0, s_axis_tvalid = 0, m_axis_tready = 0, refused = 0;
  wire s_axis_tready, m_axis_tvalid, m_axis_tlast;
  wire [BITS-1:0] m_axis_tdata;
  integer run = 0, sent = 0, received = 0, cycle = 0, first_in = 0, last_out = 0;
  reg [31:0] noise = 1;

  {0} core (.s_axis_tdata(inputs[sent % TOTAL]), .*);

  initial forever #5 aclk = !aclk;

  wire sends = s_axis_tvalid && s_axis_tready, receives = m_axis_tvalid && m_axis_tready;
  wire [31:0] next_sent = sent + (sends ? 1 : 0);
  always @(posedge aclk) begin
    cycle <= cycle + 1;
    noise <= noise * 1664525 + 1013904223;
    m_axis_tready <= run == 0 || noise[31:30] != 0;
    refused <= m_axis_tvalid && !m_axis_tready;
    if (!aresetn) begin
      aresetn <= 1;
      sent <= 0;
      received <= 0;
      cycle <= 0;
    end else begin
      if (cycle > 8 * (LATENCY + {3} * CYCLES_PER_FRAME) + 100)
        $fatal(1, "run %0d hangs after %0d beats", run, received);
      if (refused && !m_axis_tvalid)
        $fatal(1, "run %0d withdraws beat %0d", run, received);
      if (m_axis_tvalid !== 0 && (received == TOTAL || m_axis_tdata !== expected[received % TOTAL] ||
                                  m_axis_tlast !== (received % BEATS == BEATS - 1)))
        $fatal(1, "run %0d has a wrong beat %0d", run, received);

      sent <= next_sent;
      if (sends || !s_axis_tvalid)
        s_axis_tvalid <= next_sent < TOTAL && (run == 0 || noise[29:28] != 0);
      if (sends && sent == BEATS - 1)
        first_in <= cycle;
      if (receives)
        received <= received + 1;
      if (receives && m_axis_tlast && run == 0) begin
        last_out <= cycle;
        if (cycle != (received < BEATS ? first_in + LATENCY : last_out + CYCLES_PER_FRAME))
          $fatal(1, "frame %0d ends in the wrong cycle, %0d", received / BEATS, cycle);
      end

      if (run == 1 ? received > BEATS / 2 : received == TOTAL && !m_axis_tvalid) begin
        if (run == 2) begin
          $display("PASS");
          $finish;
        end
        run <= run + 1;
        aresetn <= 0;
        s_axis_tvalid <= 0;
      end
    end
  end

  initial begin
)sv";

void spiral::exportTestbench(fixed::Core core, const fixed::Datapath &datapath,
                             ArrayRef<std::vector<int64_t>> frames,
                             raw_ostream &os) {
  int64_t words = datapath.tag.getWidth() * datapath.parts,
          bits = datapath.bits;
  rtl::printBanner(os);
  os << llvm::formatv(testbench, core.top.getName(), words * bits, core.beats,
                      frames.size(), core.getLatency(),
                      core.getCyclesPerFrame());
  auto printBeat = [&](StringRef array, int64_t number,
                       ArrayRef<int64_t> frame) {
    // Simulators limit the length of a literal.
    constexpr int64_t mostWords = 64;
    ArrayRef<int64_t> beat = frame.slice(number % core.beats * words, words);
    os << array << '[' << number << "] = {";
    for (llvm::ListSeparator comma(",\n      "); !beat.empty();) {
      int64_t count = std::min(mostWords, std::ssize(beat));
      APInt piece(count * bits, 0);
      for (auto [n, word] : llvm::enumerate(beat.take_back(count)))
        piece.insertBits(word, n * bits, bits);
      os << comma << count * bits << "'h"
         << llvm::toString(piece, 16, /*Signed=*/false);
      beat = beat.drop_back(count);
    }
    os << "};";
  };
  for (auto [n, frame] : llvm::enumerate(frames)) {
    std::vector<int64_t> result = datapath.apply(frame);
    for (int64_t beat :
         llvm::seq<int64_t>(n * core.beats, (n + 1) * core.beats)) {
      printBeat("    inputs", beat, frame);
      printBeat(" expected", beat, result);
      os << '\n';
    }
  }
  os << "  end\nendmodule\n";
}
