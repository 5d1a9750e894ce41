package dev.footfall.fuzz;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.pt.AddressForm;
import dev.footfall.internal.pt.PacketEncoder;
import dev.footfall.internal.pt.PacketType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Intel PT, raw and inside a perf.data. */
final class TraceTarget implements EventTarget {
  private static final int TRACE_BYTES = 1500;
  private static final List<List<String>> ENCODINGS =
      List.of(
          List.of(), List.of("--cyc", "--long-tnt"), List.of("--no-retcomp", "--psb-period", "64"));

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Path program = Files.copy(seeds.example("recording/wordcount"), seeds.file("program"));
    seeds.keep(seeds.example("recording/wordcount"));
    seeds.optional("traces of a program", () -> trace(seeds));
    Files.write(seeds.seed("every-packet"), everyPacket(ElfFile.open(program).entry()));
    MadeUpRecordings.trace(seeds.seed("per-cpu.data"), everyPacket(ElfFile.open(program).entry()));
  }

  private static void trace(Seeds seeds) throws IOException {
    seeds.run("gcc", "-O2", seeds.fixture("pt/make-trace.c"), "-lZydis", "-o", "make-trace");
    seeds.run("gcc", "-O2", "-static", seeds.fixture("pt/branchy.c"), "-o", "branchy");
    Files.move(seeds.file("branchy"), seeds.file("program"), StandardCopyOption.REPLACE_EXISTING);
    for (int i = 0; i < ENCODINGS.size(); i++) {
      seeds.run("./make-trace", ENCODINGS.get(i), "whole.pt", "./program", "1");
      byte[] whole = Files.readAllBytes(seeds.file("whole.pt"));
      Files.write(seeds.seed(i + ".pt"), Arrays.copyOf(whole, TRACE_BYTES));
    }
    seeds.run(
        List.of("python3", seeds.fixture("pt/wrap-perf-data.py")),
        List.of(seeds.seed("0.pt"), "program", seeds.seed("per-thread.data")));
  }

  private static byte[] everyPacket(long entry) {
    PacketEncoder trace = new PacketEncoder().packet(PacketType.PSB).packet(PacketType.TSC, 1000);
    trace.tma(1, 1).packet(PacketType.CBR, 8).packet(PacketType.PIP, 2).packet(PacketType.VMCS, 1);
    trace.packet(PacketType.PSBEND).mode(Long.SIZE).address(PacketType.TIP_PGE, entry);
    trace.packet(PacketType.MTC, 1).cyc(300).tnt("TNT").ptw(1, true, false).tnt("NNTTNTNTN");
    trace.transaction(true, false).address(PacketType.FUP, entry).address(PacketType.TIP, entry);
    trace.cfe(1, 14, false).evd(0, entry).trig(1, 2, false).packet(PacketType.MNT, 1);
    trace.packet(PacketType.MWAIT, 1).packet(PacketType.PWRE, 1).exstop(false);
    trace.packet(PacketType.PWRX, 1).packet(PacketType.OVF).address(PacketType.FUP, entry);
    trace.address(PacketType.TIP_PGD, AddressForm.SUPPRESSED, 0).packet(PacketType.STOP);
    return trace.toArray();
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    List<Object> code =
        List.of(input, "--elf", workspace.file("program"), symbolOptions(workspace));
    List<String> clocks =
        List.of("--tsc-ratio", "84/2", "--mtc-period", "3", "--nominal-ratio", "8");
    List<Command> commands = new ArrayList<>();
    for (String format : List.of("summary", "packets", "blocks", "counts")) {
      commands.add(Command.of("trace", code, "--format", format));
    }
    commands.add(Command.of("trace", code, "--format", "perfetto", clocks, "--cpu", "6/94"));
    commands.add(
        Command.of("trace", code, "--format", "instructions", "--timestamps", "--cpu", "6/92"));
    commands.add(Command.of("report", input, "--format", "folded", symbolOptions(workspace)));
    commands.add(Command.of("annotate", input, symbolOptions(workspace)));
    commands.add(
        Command.of(
            "pgo",
            input,
            "--binary",
            workspace.file("program"),
            "--format",
            "counts",
            "-o",
            "-",
            symbolOptions(workspace)));
    return commands;
  }
}
