package dev.footfall.fuzz;

import dev.footfall.FootfallException;
import dev.footfall.internal.dwarf.cfi.CallFrames;
import dev.footfall.internal.dwarf.cfi.CfaProgram;
import dev.footfall.internal.dwarf.cfi.Expression;
import dev.footfall.internal.dwarf.cfi.Fde;
import dev.footfall.internal.dwarf.cfi.Row;
import dev.footfall.internal.dwarf.cfi.Rule;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;

/** Call-frame information and exception tables, and unwinding by them. */
final class CfiTarget implements Target {
  private static final String SOURCE = "symbols/main.c";

  /** A report takes far longer than reading the tables, so only one input in this many gets one. */
  private static final int INPUTS_A_REPORT = 32;

  private static final Expression.Machine MACHINE =
      new Expression.Machine() {
        @Override
        public long register(int number) {
          return number;
        }

        @Override
        public long load(long address) {
          return ~address;
        }
      };

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Programs.record(seeds, "/" + Programs.NAME);
    Programs.addOptional(seeds, "gcc", SOURCE);
    // A stack that is aligned anew is described by expressions, as the PLT is.
    Programs.addOptional(seeds, "gcc -s -mforce-drap -mincoming-stack-boundary=3", SOURCE);
    Programs.addOptional(seeds, "gcc -s -Wl,--no-eh-frame-hdr -fno-omit-frame-pointer", SOURCE);
    Programs.addOptional(
        seeds, "clang-19 -g1 -fno-asynchronous-unwind-tables -fno-unwind-tables", SOURCE);
    Programs.addOptional(seeds, "gcc -s -m32", SOURCE);
    Programs.addOptional(seeds, "aarch64-linux-gnu-gcc -s -mbranch-protection=standard", SOURCE);
    Programs.addOptional(seeds, "g++ -s", "inspect/pads.cpp");
  }

  @Override
  public String fileName(Workspace workspace) {
    return Programs.NAME;
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    return List.of(
        report(input, workspace),
        Command.of("script", Programs.recording(input, workspace)).mustSucceed(),
        Command.of("inspect", input, "--graphs"),
        Command.of("probe", input, "main%return", "--print"));
  }

  @Override
  public void fuzz(byte[] data, Workspace workspace) throws IOException {
    CallFrames frames = Programs.open(data, workspace).callFrames();
    Programs.mustNotThrow(() -> frames.all().forEach(fde -> read(frames, fde)));
    if (Arrays.hashCode(data) % INPUTS_A_REPORT == 0) {
      report(workspace.writeInput(Programs.NAME, data), workspace).run();
    }
  }

  private static void read(CallFrames frames, Fde fde) {
    frames.find(fde.start());
    frames.callSites(fde);
    List<Row> rows;
    try {
      rows = CfaProgram.rows(fde);
    } catch (FootfallException damaged) {
      return;
    }
    for (Row row : rows) {
      evaluate(row.cfa());
      row.registers().forEach(column -> evaluate(column.rule()));
    }
  }

  private static void evaluate(Rule rule) {
    if (rule instanceof Rule.Computed(Expression value)) {
      value.evaluate(MACHINE, OptionalLong.empty());
    } else if (rule instanceof Rule.SavedAtExpression(Expression address)) {
      address.evaluate(MACHINE, OptionalLong.of(0));
    }
  }

  private static Command report(Path input, Workspace workspace) {
    return Command.of("report", Programs.recording(input, workspace), "--threads", 1).mustSucceed();
  }
}
