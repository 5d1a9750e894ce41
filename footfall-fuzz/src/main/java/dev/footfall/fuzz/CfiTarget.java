package dev.footfall.fuzz;

import dev.footfall.internal.dwarf.cfi.CallFrames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Call-frame information and exception tables, and unwinding by them. */
final class CfiTarget implements Target {
  private static final String SOURCE = "symbols/main.c";

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Programs.record(seeds, "/" + Programs.NAME);
    Programs.build(seeds, seeds.seed("a-first"), "gcc", SOURCE);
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
    Programs.mustNotThrow(() -> frames.all().forEach(frames::callSites));
    report(workspace.writeInput(Programs.NAME, data), workspace).run();
  }

  private static Command report(Path input, Workspace workspace) {
    return Command.of("report", Programs.recording(input, workspace), "--threads", 1).mustSucceed();
  }
}
