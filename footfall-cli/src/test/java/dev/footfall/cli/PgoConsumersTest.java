package dev.footfall.cli;

import static dev.footfall.cli.SteppedProgram.FOR_CLANG;
import static dev.footfall.cli.SteppedProgram.recording;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.pgo.PgoFormat;
import dev.footfall.pgo.PgoProfile;
import dev.footfall.pgo.PgoReader;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds {@code pgo} against llvm-profgen and perf2bolt, and gives its files to their consumers. */
class PgoConsumersTest {
  /** Under any other name, such as Debian's perf2bolt-19, it acts as llvm-bolt. */
  private static final String PERF2BOLT = "/usr/lib/llvm-19/bin/perf2bolt";

  @TempDir static Path directory;

  @Test
  void aFixedAddressProgramMatchesLlvmProfgen() {
    matchesLlvmProfgen(clang("fixed", "shapes.cpp", 8000, "-no-pie", "-fno-pic"));
  }

  @Test
  void templatesMatchLlvmProfgenAndSurviveTheBinaryFormat() {
    SteppedProgram program = clang("templates", "templates.cpp", 200, "-std=c++17");
    String text = matchesLlvmProfgen(program);

    Path ours = directory.resolve("ours.prof");
    Path theirs = directory.resolve("theirs.prof");
    PgoProfile profile =
        new PgoReader(program.binary()).dataAccess(program.loads()).read(program.branches());
    profile.write(PgoFormat.LLVM, ours);
    assertThat(run(Tools.llvm("llvm-profdata"), "merge", "--sample", "--text", ours, "-o", "-"))
        .isEqualTo(text);
    run(
        Tools.llvm("llvm-profgen"),
        "--binary",
        program.binary(),
        "--perfscript",
        program.branches(),
        "-o",
        theirs);
    List<Object> summary =
        List.of(
            Tools.llvm("llvm-profdata"),
            "show",
            "--sample",
            "--detailed-summary",
            "--function=none");
    assertThat(run(summary, ours)).contains("Detailed summary").isEqualTo(run(summary, theirs));
    assertThat(profile.verdict().getFirst()).startsWith("used ");
  }

  @Test
  void flowSensitiveDiscriminatorsMatchLlvmProfgen() {
    SteppedProgram program = clang("fs", "shapes.cpp", 8000, "-mllvm", "-enable-fs-discriminator");
    matchesLlvmProfgen(program);

    Path file = directory.resolve("fs.prof");
    assertThat(
            Footfall.attempt("pgo", program.branches(), "--binary", program.binary(), "-o", file)
                .err())
        .contains("-enable-fs-discriminator");
    assertThat(run(Tools.llvm("llvm-profdata"), "show", "--sample", "--show-sec-info-only", file))
        .contains("fs-discriminator");
  }

  @Test
  void aBinaryWithPseudoProbesGivesALineProfileOnRequest() {
    SteppedProgram program =
        clang(
            "probes",
            "shapes.cpp",
            8000,
            "-fno-debug-info-for-profiling",
            "-fpseudo-probe-for-profiling");
    Run run =
        Footfall.attempt(
            "pgo",
            program.branches(),
            "--binary",
            program.binary(),
            "--format=text",
            "--use-dwarf-correlation");

    assertThat(run.out())
        .isEqualTo(
            program.reference("--perfscript", program.branches(), "--use-dwarf-correlation"));
  }

  @Test
  void clangInlinesTheHotCall() {
    Path clang = Tools.require("clang-19");
    SteppedProgram program =
        SteppedProgram.of(directory.resolve("hot"), "hot.c", 3_000_000, clang, FOR_CLANG);
    Path file = directory.resolve("hot.prof");
    Footfall.output("pgo", program.branches(), "--binary", program.binary(), "-o", file);

    for (Path compiler : List.of(clang, Tools.llvm("clang"))) {
      List<Object> compile =
          List.of(compiler, FOR_CLANG, "-Rpass=inline", "-c", Project.fixture("pgo/hot.c"));
      assertThat(Run.attempt(directory, compile).err()).doesNotContain("'stir' inlined");
      assertThat(Run.attempt(directory, compile, "-fprofile-sample-use=" + file).err())
          .contains("'stir' inlined into 'main'");
    }
  }

  @Test
  void gccAnnotatesItsBlocksWithOurCounts() throws IOException {
    List<Object> gcc = List.of(Tools.require("gcc"), "-O2", "-gdwarf-5");
    SteppedProgram program =
        SteppedProgram.of(directory.resolve("hot-gcc"), "hot.c", 3_000_000, gcc);
    Path file = directory.resolve("hot.gcov");
    Footfall.output("pgo", program.branches(), "--binary", program.binary(), "-o", file);
    String stir =
        program
            .profile(program.branches())
            .lines()
            .filter(line -> line.startsWith("stir:"))
            .findFirst()
            .orElseThrow();

    Path dump = directory.resolve("afdo.txt");
    Run run =
        Run.attempt(
            directory,
            gcc,
            "-fauto-profile=" + file,
            "-fdump-ipa-afdo-blocks-details=" + dump,
            "-c",
            Project.fixture("pgo/hot.c"));
    assertThat(run.err()).isEmpty();
    assertThat(Files.readString(dump))
        .contains("count " + stir.substring(stir.lastIndexOf(':') + 1) + " (auto FDO)");
  }

  @Test
  void boltGetsPerf2boltsProfileAndRewritesAProgramThatRuns() throws IOException {
    SteppedProgram program = clang("bolted", "shapes.cpp", 8000, "-no-pie", "-Wl,--emit-relocs");
    Path ours = directory.resolve("ours.fdata");
    Footfall.output("pgo", program.branches(), "--binary", program.binary(), "-o", ours);

    Path aggregated = Files.write(directory.resolve("aggregated.txt"), preAggregated(program));
    run(
        Tools.installed(PERF2BOLT),
        program.binary(),
        "--pa",
        "-p",
        aggregated,
        "-o",
        "theirs.fdata");
    assertThat(Files.readAllLines(ours))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(directory.resolve("theirs.fdata")));
    assertThat(
            run(
                Tools.require("llvm-bolt-19"),
                program.binary(),
                "-o",
                "better",
                "-data",
                ours,
                "-reorder-blocks=ext-tsp",
                "-split-functions"))
        .containsPattern("BOLT-INFO: [1-9]\\d* out of \\d+ functions")
        .doesNotContain("invalid (possibly stale)");
    assertThat(run(directory.resolve("better"), 10)).isEqualTo(run(program.binary(), 10));
  }

  @Test
  void samplesWithoutBranchesAreSpreadOverBlocks() {
    Path perf = Tools.recordingPerf();
    Path binary = directory.resolve("plain");
    run(
        Tools.require("clang-19"),
        FOR_CLANG,
        "-Wl,--emit-relocs",
        Project.fixture("pgo/hot.c"),
        "-o",
        binary);
    Path data = directory.resolve("plain.data");
    run(perf, "record", "-N", "-g", "-e", "cpu-clock:u", "-F", 5000, "-o", data, binary, 3_000_000);
    Run run = Footfall.attempt("pgo", data, "--binary", binary, "--format=text");

    assertThat(run.out()).matches("(?s)stir:\\d+:(\\d+)\n( 0: \\1\n)? 1: \\1\n 2: \\1\n.*");
    assertThat(run.err()).contains("-fsample-profile-use-profi");
    for (List<String> fields :
        List.of(List.<String>of(), List.of("-G"), List.of("-G", "-F", "ip"))) {
      Path text = directory.resolve("plain.txt");
      run(
          "sh",
          "-c",
          "\"$@\" >" + text,
          "sh",
          perf,
          "script",
          "-i",
          data,
          "--show-mmap-events",
          "--no-inline",
          fields);
      assertThat(Footfall.output("pgo", text, "--binary", binary, "--format=text"))
          .isEqualTo(run.out());
    }
    Footfall.output("pgo", data, "--binary", binary, "-o", directory.resolve("plain.fdata"));
    assertThat(
            run(Tools.require("llvm-bolt-19"), binary, "-o", "plain.bolt", "-data", "plain.fdata"))
        .containsPattern("BOLT-INFO: [1-9]\\d* out of \\d+ functions");
  }

  @Test
  void aKernelForAarch64MatchesLlvmProfgenWhereverItWasLoaded() throws IOException {
    Path source =
        Files.writeString(
            directory.resolve("kernel.c"),
            "volatile int v;\n__attribute__((noinline)) void f(void) {\n v++;\n}\nvoid _text(void) {\n for (;;)\n f();\n}\n");
    Path vmlinux = directory.resolve("vmlinux");
    run(
        Tools.require("clang-19"),
        FOR_CLANG,
        "--target=aarch64-linux-gnu",
        "-nostdlib",
        "-static",
        "-Wl,-e,_text,--image-base=0xffff800008000000",
        source,
        "-o",
        vmlinux);
    List<String> code =
        run(Tools.llvm("llvm-objdump"), "-d", "--no-show-raw-insn", vmlinux).lines().toList();
    long f = addressOf("<f>:", code);
    long call = addressOf("\tbl\t", code);
    long back = addressOf("\tret", code);
    long text = addressOf("<_text>:", code);
    long bias = 0x200000;
    Path samples =
        Files.writeString(
            directory.resolve("kernel.txt"),
            "PERF_RECORD_MMAP -1/0: [%#x(0x100000) @ %#x]: x [kernel.kallsyms]_text\n %x %#x/%#x/P/-/-/0 %#x/%#x/P/-/-/0\n"
                .formatted(
                    f + bias,
                    text + bias,
                    call + bias,
                    back + bias,
                    call + 4 + bias,
                    call + bias,
                    f + bias));
    Path counts =
        Files.writeString(
            directory.resolve("kernel.counts"),
            "1\n%x-%x:1\n2\n%x->%x:1\n%x->%x:1\n".formatted(f, back, back, call + 4, call, f));

    SteppedProgram kernel = new SteppedProgram(vmlinux, samples, samples);
    assertThat(kernel.profile(samples))
        .contains("f:1")
        .isEqualTo(kernel.reference("--unsymbolized-profile", counts, "--use-offset=false"));
  }

  private static long addressOf(String marker, List<String> code) {
    String line = code.stream().filter(l -> l.contains(marker)).findFirst().orElseThrow();
    return Long.parseUnsignedLong(line.substring(0, 16), 16);
  }

  /** The samples as perf2bolt takes them without branch hardware: each branch and each range. */
  private static List<String> preAggregated(SteppedProgram program) throws IOException {
    List<String> records = new ArrayList<>();
    for (String line : Files.readAllLines(program.branches())) {
      String newerSource = null;
      for (String entry : line.replace("0x", "").split(" ", -1)) {
        String[] fields = entry.split("/", -1);
        if (entry.contains("/P/")) {
          records.add("B " + fields[0] + " " + fields[1] + " 1 0");
          if (newerSource != null) {
            records.add("F " + fields[1] + " " + newerSource + " 1");
          }
          newerSource = fields[0];
        }
      }
    }
    return records;
  }

  private static String matchesLlvmProfgen(SteppedProgram program) {
    List<Object> options =
        List.of("--perfscript", program.branches(), "--data-access-perftrace", program.loads());
    String expected = program.reference(options);
    assertThat(expected).contains("vtables _ZTV");
    assertThat(program.profile(options)).isEqualTo(expected);
    assertThat(
            program.profile(
                recording(program.branches()), "--data-access", recording(program.loads())))
        .isEqualTo(expected);
    return expected;
  }

  private static SteppedProgram clang(String name, String source, int argument, String... flags) {
    return SteppedProgram.of(
        directory.resolve(name),
        source,
        argument,
        Tools.require("clang++-19"),
        FOR_CLANG,
        List.of(flags));
  }

  private static String run(Object... command) {
    return Run.output(directory, command);
  }
}
