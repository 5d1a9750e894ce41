package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.agent.JitAgent;
import dev.footfall.agent.JitFormat;
import dev.footfall.agent.SourceLine;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JitCommandTest {
  private static final byte[] NOP_NOP_RET = {(byte) 0x90, (byte) 0x90, (byte) 0xc3};

  @TempDir Path directory;

  @BeforeEach
  void needsX86() {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "the code is for x86-64");
  }

  @Test
  void listsRecordsAndTheCodeOfAMoment() {
    Path dump = write(JitFormat.PERF_JITDUMP);
    String records = Footfall.output("jit", "list", dump);
    assertThat(records).contains("perf jitdump", "move    0x2000 to 0x9000", "+0x2  b.toy:7");
    String firstLoad =
        records.lines().filter(line -> line.endsWith("old")).findFirst().orElseThrow();
    assertThat(
            Footfall.output(
                "jit", "list", dump, "--no-lines", "--time", firstLoad.strip().split(" ", -1)[0]))
        .matches("0x1000 +3  old\n");
    assertThat(Footfall.output("jit", "list", dump, "--no-lines", "--time", "end"))
        .matches("0x1000 +3  new\n0x3000 +32  bare\n0x9000 +3  mover\n");
    assertThat(Footfall.attempt("jit", "list", dump, "--time", "soon").status()).isEqualTo(2);
  }

  @Test
  void binutilsAndGdbReadTheElfFile() {
    Path elf = directory.resolve("code.elf");
    assertThat(Footfall.attempt("jit", "elf", write(JitFormat.OPROFILE_DUMP), "-o", elf).err())
        .contains("1 overwritten function");
    assertThat(tool("addr2line", "-fe", elf, "0x1000", "0x9001", "0x9002").lines())
        .containsExactly("new", "a.toy:5", "mover", "a.toy:5", "mover", "b.toy:7");
    assertThat(tool("objdump", "-dl", elf)).contains("<old>:", "<new>:", "b.toy:7", "ret");
    assertThat(tool("nm", elf)).contains("3000 T bare");
    assertThat(tool("gdb", "-batch", "-ex", "info line *0x9002", elf))
        .contains("Line 7 of \"b.toy\"");
    assertThat(Run.output(directory, Tools.llvm("llvm-dwarfdump"), "--verify", elf))
        .contains("No errors");
  }

  @Test
  void moreSectionsThanElfCanNumberDirectlyAreReadable() throws IOException {
    Path map =
        Files.write(
            directory.resolve("scattered"),
            IntStream.rangeClosed(1, 66_000)
                .mapToObj(i -> Long.toHexString(0x10000L * i) + " 8 f" + i)
                .toList());
    Footfall.output("jit", "elf", map, "-o", directory.resolve("code.elf"));
    assertThat(tool("readelf", "-sW", "code.elf"))
        .containsPattern("101d00000 +8 FUNC .* 66002 f66000\n");
  }

  @Test
  void aRoundTripKeepsTheCodeAndTellsWhatAFormatCannotHold() {
    Path original = write(JitFormat.OPROFILE_DUMP);
    Path perf = directory.resolve("as-perf");
    Path back = directory.resolve("back");
    assertThat(Footfall.attempt("jit", "convert", original, "-o", perf).err())
        .contains("to perf jitdump: 2 unloads cannot be held", "1 function had no code bytes");
    Footfall.output("jit", "convert", perf, "-o", back);
    assertThat(Footfall.output("jit", "list", back, "--time", "end"))
        .contains(
            Footfall.output("jit", "list", original, "--time", "end", "--no-lines")
                .lines()
                .toList())
        .contains("+0x2  b.toy:7");

    Run map = Footfall.attempt("jit", "convert", original, "--format", "map");
    assertThat(map.out())
        .isEqualTo("1000 3 old\n1000 3 new\n2000 3 mover\n9000 3 mover\n3000 20 bare\n");
    assertThat(map.err()).contains("times cannot be held", "line tables cannot be held");
  }

  @Test
  void aCutDumpIsListedWithAWarningOrFailsWhenStrict() throws IOException {
    Path dump = write(JitFormat.PERF_JITDUMP);
    byte[] whole = Files.readAllBytes(dump);
    Files.write(dump, Arrays.copyOf(whole, whole.length - 20));
    Run run = Footfall.attempt("jit", "list", dump);
    assertThat(run.out()).contains("mover").doesNotContain("bare");
    assertThat(run.err()).contains(dump + ": at offset 0x", "cut short");
    assertThat(Footfall.attempt("jit", "list", dump, "--strict").status()).isOne();
  }

  @Test
  void theStoreOfAJavaLineGetsThatLineThroughJvmti() throws IOException {
    Path jdk = Tools.jdk(25);
    tool(
        "gcc",
        "-shared",
        "-fPIC",
        "-I" + jdk + "/include",
        "-I" + jdk + "/include/linux",
        Project.fixture("jit/jvmti_dump.c"),
        "-o",
        "agent.so");
    Run.output(directory, jdk.resolve("bin/javac"), "-d", ".", Project.fixture("jit/HotLine.java"));
    Run.output(
        directory,
        jdk.resolve("bin/java"),
        "-agentpath:./agent.so",
        "-XX:-TieredCompilation",
        "-Xbatch",
        "-XX:CompileCommand=compileonly,HotLine::mix",
        "HotLine");
    try (Stream<Path> files = Files.list(directory)) {
      Path dump = files.filter(file -> file.toString().endsWith(".dump")).findFirst().orElseThrow();
      Footfall.output("jit", "elf", dump, "-o", directory.resolve("code.elf"));
    }
    assertThat(tool("objdump", "-dl", "--no-show-raw-insn", "code.elf"))
        .containsPattern("Source.java:6\n(.*:\t.*\n)*.*\tmov +%rsi,0x");
  }

  private Path write(JitFormat format) {
    List<SourceLine> lines = List.of(new SourceLine(0, "a.toy", 5), new SourceLine(2, "b.toy", 7));
    try (JitAgent agent = JitAgent.open(format, directory)) {
      agent.load("old", 0x1000, NOP_NOP_RET, lines);
      agent.unload(0x1000);
      agent.load("new", 0x1000, NOP_NOP_RET, lines);
      agent.load("mover", 0x2000, NOP_NOP_RET, lines);
      agent.move(0x2000, 0x9000);
      agent.load("bare", 0x3000, 32);
      return agent.file();
    }
  }

  private String tool(String name, Object... args) {
    return Run.output(directory, Tools.require(name), List.of(args));
  }
}
