package dev.footfall.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.agent.JitAgent;
import dev.footfall.agent.JitFormat;
import dev.footfall.inspect.CodeInspector;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.pt.PacketEncoder;
import dev.footfall.internal.pt.PacketType;
import dev.footfall.profiles.Profile;
import dev.footfall.profiles.ProfileReader;
import dev.footfall.testing.Packets;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every Java example is compiled against the exported packages, and run on the module path. */
class ExamplesTest {
  private static final Path RECORDING = Project.root().resolve("examples/recording");
  private static final long STUB = 0x7f0000001000L;

  /** What examples take as given. The code at the address calls itself twice. */
  private static final String GIVEN =
      """
      byte[] stub = HexFormat.of().parseHex("ffe0");
      byte[] code = HexFormat.of().parseHex("e8fbffffffe8f6ffffffc3");
      long size = code.length;
      MemorySegment memory = Arena.global().allocateFrom(ValueLayout.JAVA_BYTE, code);
      long address = memory.address();
      long newAddress = address + 4096;
      void work() {
        for (long end = System.nanoTime() + 200_000_000; System.nanoTime() < end; ) {}
      }
      """;

  @TempDir static Path build;
  private static LibraryModule library;

  @TempDir Path directory;
  private Example example;

  @BeforeAll
  static void compile() throws IOException {
    library = LibraryModule.assemble(build);
    List<Path> sources = new ArrayList<>();
    for (Example each : Example.all()) {
      sources.add(
          Files.writeString(build.resolve(each.className() + ".java"), each.program(GIVEN)));
    }
    library.compile(sources);
  }

  static Stream<Named<Example>> examples() throws IOException {
    return Example.all().stream().map(each -> Named.of(each.name(), each));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void doesWhatItsPageSays(Example chosen) throws IOException {
    example = chosen;
    switch (example.name().replace("dev/footfall/", "")) {
      case "README.md" -> listsHotFunctions();
      case "docs/library.md" -> failsOnDamage();
      case "jobs/package-info.java" -> keepsAProtectedFile();
      case "profiles/ProfileComparison.java" -> findsARegression();
      case "recordings/package-info.java" -> describesListsAndPacks();
      case "docs/fleet.md", "merge/package-info.java" -> mergesARecording();
      case "jit/package-info.java" -> convertsADump();
      case "inspect/AnnotatedCode.java" -> sharesSamplesOut();
      case "trace/ProcessorTrace.java" -> writesATimeline();
      case "profiles/package-info.java" -> writesFoldedStacks();
      case "docs/record.md", "profiles/ProfileRecorder.java" -> recordsItself();
      case "docs/pgo-guide.md" -> recordsBranches();
      case "docs/jit.md", "agent/JitAgent.java" -> announcesCode();
      case "docs/inspect.md" -> disassemblesItself();
      case "inspect/package-info.java" -> disassemblesAFile();
      case "docs/pgo.md", "pgo/package-info.java" -> writesACompilersProfile();
      case "docs/intel-pt.md" ->
          decodes(
              Packets.startingAt(STUB).address(PacketType.TIP, hotFunction()),
              "stub",
              "compare_letters");
      case "trace/package-info.java" ->
          decodes(Packets.startingAt(hotFunction()), "compare_letters", "0 gaps");
      case "docs/probes.md", "probes/package-info.java" -> countsCalls();
      default -> throw new AssertionError("say here what " + example.name() + " needs and does");
    }
  }

  private void listsHotFunctions() throws IOException {
    Project.copyOfExample(directory.resolve("examples/recording"));
    assertThat(run()).containsExactly("43% compare_letters", "20% insert", "15% merge");
    assertThat(directory.resolve("profile.html")).content().contains("sort_words");
  }

  private void provideDamagedRecording() throws IOException {
    provideRecording();
    byte[] whole = Files.readAllBytes(directory.resolve("perf.data"));
    Files.write(directory.resolve("cut-short.data"), Arrays.copyOf(whole, whole.length / 2));
  }

  private void keepsAProtectedFile() throws IOException {
    provideDamagedRecording();
    Path notes = Files.writeString(directory.resolve("notes.txt"), "mine");
    List<String> lines = run();
    assertThat(lines).hasSize(2).startsWith("DAMAGE");
    assertThat(lines.getLast()).startsWith("notes.txt: is an input");
    assertThat(notes).hasContent("mine");
  }

  private void findsARegression() throws IOException {
    Files.writeString(directory.resolve("before.folded"), "m;a 5000\nm;b 5000\nm;c 4000\n");
    Files.writeString(directory.resolve("after.folded"), "m;a 5000\nm;b 9000\nm;c 4000\n");
    assertThat(run()).containsExactly("b: slower");
    assertThat(directory.resolve("diff.html")).content().contains("1 function slower");
  }

  private void describesListsAndPacks() throws IOException {
    provideRecording();
    assertThat(run())
        .startsWith("{cpu-clock:u=5044}")
        .hasSizeBetween(20, 100)
        .anyMatch(line -> line.contains(", main"));
    assertThat(Profile.read(directory.resolve("perf.pack")).functions().getFirst().name())
        .isEqualTo("compare_letters");
  }

  private void mergesARecording() throws IOException {
    provideRecording();
    Files.copy(
        RECORDING.resolve("perf.data"),
        Files.createDirectory(directory.resolve("recordings")).resolve("one.data"));

    assertThat(run()).isEmpty();
    Profile merged = new ProfileReader().symbolDir(RECORDING).read(directory.resolve("day.ffm"));
    assertThat(merged.functions().getFirst().name()).isEqualTo("compare_letters");
  }

  private void convertsADump() throws IOException {
    try (JitAgent agent = JitAgent.open(JitFormat.PERF_JITDUMP, directory)) {
      agent.load("stub", STUB, new byte[] {1, 2, 3});
    }
    String own = "jit-" + ProcessHandle.current().pid() + ".dump";
    Files.move(directory.resolve(own), directory.resolve("jit-1234.dump"));
    assertThat(run()).containsExactly("stub: 3 bytes");
    assertThat(directory.resolve("perf-1234.map")).hasContent("7f0000001000 3 stub");
  }

  private void sharesSamplesOut() throws IOException {
    provideRecording();
    List<String> lines = run();
    assertThat(lines.getFirst()).isEqualTo("compare_letters");
    assertThat(
            lines.stream()
                .skip(1)
                .mapToDouble(line -> Double.parseDouble(line.split(" ", 2)[0]))
                .sum())
        .isBetween(99.999, 100.001);
  }

  private void writesATimeline() throws IOException {
    provideRecording();
    Files.write(
        directory.resolve("app.pt"),
        Packets.stopAtBranch(Packets.startingAt(hotFunction())).toArray());
    assertThat(run()).singleElement().asString().matches("[1-9][0-9]* instructions");
    assertThat(directory.resolve("calls.pftrace"))
        .content(StandardCharsets.ISO_8859_1)
        .contains("compare_letters");
  }

  private void failsOnDamage() throws IOException {
    provideDamagedRecording();
    List<String> lines = run();
    assertThat(lines).hasSize(2).startsWith("5044 samples of cpu-clock:u");
    assertThat(lines.getLast()).startsWith("cut-short.data: ");
  }

  private void writesFoldedStacks() throws IOException {
    provideRecording();
    assertThat(run()).containsExactly("compare_letters");
    assertThat(Profile.read(directory.resolve("profile.folded")).weight()).isEqualTo(5044);
  }

  private void recordsItself() {
    Tools.assumeRecording();
    run();
    assertThat(Profile.read(directory.resolve("perf.data")).samples()).isPositive();
    assertThat(directory.resolve("profile.html")).content().contains("libjvm.so");
  }

  private void recordsBranches() throws IOException {
    Tools.assumeRecording();
    Path app = directory.resolve("app");
    Files.writeString(app, "#!/bin/sh\ni=0; while [ $i -lt 200000 ]; do i=$((i+1)); done\n");
    assertThat(app.toFile().setExecutable(true)).isTrue();
    List<String> lines = run();
    assertThat(lines).singleElement().asString().matches("[1-9][0-9]* samples");
    assertThat(Profile.read(directory.resolve("perf.data")).samples()).isPositive();
  }

  private void announcesCode() throws IOException {
    run();
    try (Stream<Path> files = Files.list(directory);
        CodeInspector dump = CodeInspector.ofFile(files.findFirst().orElseThrow())) {
      assertThat(dump.disassemble("square").instructions())
          .hasSize(3)
          .allMatch(
              instruction -> instruction.scopes().toString().equals("[square (square.toy:3)]"));
    }
  }

  private void disassemblesItself() {
    assumeTrue(Isa.ofHost() == Isa.X86_64, "the given code is x86-64");
    assertThat(run()).anyMatch(line -> line.contains("String.java:")).endsWith("fib", "fib");
    assertThat(directory.resolve("strlen.dot")).content().startsWith("digraph");
  }

  private void disassemblesAFile() throws IOException {
    provideRecording();
    assertThat(run()).anyMatch(line -> line.contains("String.java:")).endsWith("compare_letters");
  }

  private void writesACompilersProfile() throws IOException {
    provideRecording();
    run();
    assertThat(directory.resolve("server.prof"))
        .content(StandardCharsets.ISO_8859_1)
        .contains("compare_letters", "next_letter");
  }

  private void decodes(PacketEncoder trace, String... lines) throws IOException {
    provideRecording();
    Files.write(directory.resolve("app.pt"), Packets.stopAtBranch(trace).toArray());
    assertThat(run()).containsExactly(lines);
  }

  private void countsCalls() {
    Tools.assumeUprobes();
    Run.output(
        directory,
        Tools.require("gcc"),
        "-O2",
        "-g",
        "-pthread",
        Project.fixture("probes/crowd.c"),
        "-o",
        "app");
    List<String> lines = run();
    assertThat(lines).filteredOn(line -> line.endsWith("{turn=9}")).hasSize(12);
    assertThat(lines.getLast()).startsWith("120 calls");
  }

  private static long hotFunction() {
    try (CodeInspector file = CodeInspector.ofFile(RECORDING.resolve("wordcount"))) {
      return file.find("compare_letters").getFirst().address();
    }
  }

  /** The shipped recording and its program, under the names that examples use. */
  private void provideRecording() throws IOException {
    Project.copyOfExample(directory.resolve("build"));
    Files.copy(RECORDING.resolve("perf.data"), directory.resolve("perf.data"));
    for (String name : List.of("app", "server")) {
      Files.copy(RECORDING.resolve("wordcount"), directory.resolve(name));
    }
  }

  private List<String> run() {
    Run run = library.run(directory, example.className(), LibraryModule.NATIVE_ACCESS);
    assertThat(run.err()).isEmpty();
    assertThat(run.status()).isZero();
    return run.out().lines().toList();
  }
}
