// Drives the module `core` with inputs.hex, and writes what it gives to outputs.hex.
// Each run sends all frames. Run 0 never stalls, and reports its timing. Run 1 is cut off by a
// reset in mid-frame. The others stall in different ways on both sides.
module harness;
  parameter integer BITS = 1, BEATS = 1, FRAMES = 1, PATIENCE = 1;
  localparam integer TOTAL = BEATS * FRAMES, RUNS = 5;

  reg [BITS-1:0] inputs [0:TOTAL-1];
  reg [BITS-1:0] s_axis_tdata, refused_data;
  reg aclk = 0, aresetn = 0, s_axis_tvalid = 0, m_axis_tready = 0, refused = 0, offers;
  wire s_axis_tready, m_axis_tvalid, m_axis_tlast;
  wire [BITS-1:0] m_axis_tdata;
  integer file, run = 0, sent = 0, received = 0, cycle = 0, idle = 0;
  reg [31:0] noise = 12345;

  core core (.*);

  initial begin
    $readmemh("inputs.hex", inputs);
    file = $fopen("outputs.hex", "w");
    forever #1 aclk = !aclk;
  end

  /* verilator lint_off BLKSEQ */
  always @(posedge aclk) begin
    noise = noise * 1664525 + 1013904223;
    cycle = cycle + 1;
    idle = idle + 1;
    if (!aresetn) begin
      if (m_axis_tvalid !== 0) $fatal(1, "valid during the reset");
      {sent, received, idle} = 0;
      refused = 0;
      aresetn <= 1;
    end else begin
      if (refused && (m_axis_tvalid !== 1 || m_axis_tdata !== refused_data))
        $fatal(1, "run %0d changes a beat that was refused", run);
      if (^{m_axis_tvalid, s_axis_tready} === 1'bx) $fatal(1, "a handshake is unknown");
      refused = m_axis_tvalid && !m_axis_tready;
      refused_data = m_axis_tdata;
      if (s_axis_tvalid && s_axis_tready) begin
        if (run == 0) $display("in %0d", cycle);
        sent = sent + 1;
        idle = 0;
      end
      if (m_axis_tvalid && m_axis_tready) begin
        if (run == 0) $display("out %0d", cycle);
        if (run != 1) $fdisplay(file, "%h", m_axis_tdata);
        if (m_axis_tlast !== (received % BEATS == BEATS - 1)) $fatal(1, "tlast is wrong");
        received = received + 1;
        idle = 0;
      end

      case (run)
        0: offers = 1;
        // Bursts, and in run 4 a pause until all has drained.
        3: offers = cycle % 37 < 29;
        4: offers = noise[31:29] != 0 && (sent != BEATS || received == BEATS);
        default: offers = noise[31];
      endcase
      if (!s_axis_tvalid || s_axis_tready) begin
        s_axis_tvalid <= offers && sent < TOTAL;
        s_axis_tdata <= offers && sent < TOTAL ? inputs[sent] : {BITS{1'bx}};
      end
      // A receiver may wait for valid data before it is ready.
      m_axis_tready <= run == 0 || (run == 3 ? refused : run == 4 ? cycle % 23 < 17 : noise[28]);

      if (run == 1 ? sent > BEATS + BEATS / 2 : idle > PATIENCE) begin
        if (run == RUNS - 1) begin
          $fclose(file);
          $finish;
        end
        run = run + 1;
        aresetn <= 0;
        s_axis_tvalid <= 0;
      end
    end
  end
endmodule
