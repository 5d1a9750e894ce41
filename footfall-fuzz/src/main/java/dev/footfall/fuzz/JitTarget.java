package dev.footfall.fuzz;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.jitdump.CodeEvent;
import dev.footfall.internal.jitdump.CodeHistory;
import dev.footfall.internal.jitdump.DumpConverter;
import dev.footfall.internal.jitdump.DumpEncoder;
import dev.footfall.internal.jitdump.DumpHeader;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.jitdump.JitElf;
import dev.footfall.internal.jitdump.JitFunction;
import dev.footfall.internal.jitdump.JitLines;
import dev.footfall.internal.jitdump.JitRecord;
import dev.footfall.internal.runtime.known.Runtimes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** A perf jitdump, an OProfile dump or a perf map. */
record JitTarget(JitFormat format) implements EventTarget {
  private static final int PID = MadeUpRecordings.PID;
  private static final long HEAP = 0x7f0000001000L;
  private static final int SLOT = 64;
  private static final List<String> NAMES =
      List.of("JS:*sum /app/sum.js:2:13", "Lapp/Main;run(I[J)V", "py::f:/app/f.py", "_ZN3app1gEv");

  /** x86-64: counts its argument down to zero. */
  private static final byte[] CODE = HexFormat.of().parseHex("554889e548ffcf75fb5dc3");

  private static final int NODE_BYTES = 16 << 10;
  private static final int INPUTS_A_COMMAND = 11;

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    MadeUpRecordings.generatedCode(seeds.file("perf.data"), HEAP, SLOT * (NAMES.size() + 1));
    Workspace.backdate(seeds.file("perf.data"));
    Files.write(seeds.seed("little-endian"), madeUp(ByteOrder.LITTLE_ENDIAN));
    if (format == JitFormat.OPROFILE_DUMP) {
      seeds.optional(
          "OProfile's dump", () -> seeds.add(seeds.shared("cases/jit/oprofile-x86_64.dump")));
    } else {
      seeds.optional("node's dump", () -> fromNode(seeds));
    }
    if (format != JitFormat.PERF_MAP) {
      Files.write(seeds.seed("big-endian"), madeUp(ByteOrder.BIG_ENDIAN));
    }
  }

  private byte[] madeUp(ByteOrder order) {
    var x86 = dev.footfall.internal.jitdump.DumpMachine.host();
    DumpEncoder encoder = DumpEncoder.of(DumpHeader.forWriting(format, x86, order, PID, 1));
    ByteSink out = new ByteSink(order);
    encoder.open(out);
    JitLines lines =
        new JitLines(List.of(new JitLines.Row(0, "a", 1, 0), new JitLines.Row(4, "b", 2, 3)));
    for (int i = 0; i < NAMES.size(); i++) {
      long time = (i + 1) * JitDump.NANOS_PER_SECOND;
      long address = HEAP + (long) SLOT * i;
      Bytes code = Bytes.of("code", CODE);
      JitRecord.Load load =
          new JitRecord.Load(time, PID, PID, address, address, code.size(), i, NAMES.get(i), code);
      JitFunction function = new JitFunction(load, null, () -> lines);
      encoder.event(new CodeEvent.Loaded(time, function, address), out);
      if (i == 1) {
        encoder.event(new CodeEvent.Moved(time, function, address, address + SLOT), out);
      } else if (i == 2) {
        encoder.event(new CodeEvent.Unloaded(time, function, address), out);
      }
    }
    encoder.close(NAMES.size() * JitDump.NANOS_PER_SECOND, out);
    return out.toArray();
  }

  /** The header of node's dump and its last records, which are the script's. */
  private void fromNode(Seeds seeds) throws IOException {
    seeds.run("node", "--perf-prof", "--perf-prof-unwinding-info", seeds.fixture("jit/sum.js"));
    try (DirectoryStream<Path> dumps = Files.newDirectoryStream(seeds.file("."), "jit-*.dump")) {
      Path dump = dumps.iterator().next();
      Bytes whole = Bytes.map(dump);
      int headerSize = whole.i32(8);
      long start = headerSize;
      while (whole.size() - start > NODE_BYTES) {
        start += whole.u32(start + Integer.BYTES);
      }
      ByteSink end = new ByteSink().bytes(whole.toArray(0, headerSize));
      Files.write(
          seeds.file("end"), end.bytes(whole.toArray(start, whole.size() - start)).toArray());
      Files.delete(dump);
    }
    if (format == JitFormat.PERF_JITDUMP) {
      seeds.add(seeds.file("end"));
    } else {
      seeds.footfall(
          "jit", "convert", seeds.file("end"), "--format", "map", "-o", seeds.seed("node"));
    }
  }

  @Override
  public String fileName(Workspace workspace) {
    return format.fileName(PID);
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    List<Object> recording =
        List.of(workspace.file("perf.data"), "--jit", input, workspace.symbolOptions());
    List<Command> commands = new ArrayList<>();
    commands.add(Command.of("jit", "list", input));
    commands.add(Command.of("jit", "list", input, "--time", "end"));
    commands.add(Command.of("jit", "elf", input, "-o", workspace.output("elf")));
    boolean isMap = format == JitFormat.PERF_MAP;
    for (String to : isMap ? List.of("map") : List.of("perf", "oprofile", "map")) {
      commands.add(Command.of("jit", "convert", input, "--format", to, "-o", workspace.output(to)));
    }
    commands.add(Command.of("report", recording, "--format", "folded", "--lines"));
    commands.add(Command.of("report", recording, "--format", "html"));
    return commands;
  }

  /** Parsing a command line takes many times as long as these small inputs do, so few get one. */
  @Override
  public void fuzz(byte[] data, Workspace workspace) throws IOException {
    Diagnostics ignored = new Diagnostics();
    OutputStream nowhere = OutputStream.nullOutputStream();
    CodeHistory history =
        Runtimes.historyOf(JitDump.read(Bytes.of(fileName(workspace), data), ignored), ignored);
    JitElf.writeAll(history, nowhere, ignored);
    for (JitFormat to :
        format == JitFormat.PERF_MAP ? List.of(format) : List.of(JitFormat.values())) {
      DumpConverter.convert(history, to, PID, nowhere, ignored);
    }
    if (Arrays.hashCode(data) % INPUTS_A_COMMAND == 0) {
      EventTarget.super.fuzz(data, workspace);
    }
  }
}
