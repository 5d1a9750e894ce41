package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Profiles of pseudo-probes and of contexts, held against llvm-profgen and given to clang. */
class LlvmContextsTest {
  private static final List<String> LINES =
      List.of(
          "-O2",
          "-w",
          "-gline-tables-only",
          "-fdebug-info-for-profiling",
          "-fno-omit-frame-pointer",
          "-fuse-ld=lld");
  private static final List<Object> PROBES = List.of(LINES, "-fpseudo-probe-for-profiling");
  private static final List<String> FLOW_SENSITIVE = List.of("-mllvm", "-enable-fs-discriminator");
  private static final String LISTED = "--gen-cs-nested-profile=0";
  private static final String UNMERGED =
      "--csspgo-preinliner=0 --csprof-merge-cold-context=0 " + LISTED;
  private static final int MILLISECONDS = 120;

  @TempDir static Path directory;
  private static Path source;
  private static Path stepper;
  private static SteppedProgram probed;

  @BeforeAll
  static void sample() {
    source = Project.fixture("pgo/contexts.c");
    stepper = build("stepper", Tools.require("gcc"), "-w", Project.fixture("pgo/branch-stepper.c"));
    probed = stepped(build("probed", Tools.llvm("clang"), PROBES, source), 400);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--infer-missing-frames",
        LISTED,
        UNMERGED,
        UNMERGED + " --compress-recursion=0 --infer-missing-frames=0",
        UNMERGED + " --compress-recursion=1 --csprof-max-context-depth=3",
        UNMERGED + " --csprof-max-unsymbolized-context-depth=1",
        "--csspgo-preinliner=0 --profile-summary-hot-count=40 --csprof-max-cold-context-depth=2",
        "--csspgo-preinliner=0 --profile-summary-hot-count=40 --trim-cold-profile " + LISTED,
        "--sample-profile-inline-limit-min=0 --sample-profile-inline-growth-limit=3",
        "--sample-profile-hot-inline-threshold=2 --profile-summary-cold-count=3",
        "--use-context-cost-for-preinliner=0 --mark-all-context-preinlined",
        "--ignore-stack-samples",
        "--ignore-stack-samples --fill-zero-for-all-funcs",
        "--skip-symbolization",
        "--skip-symbolization --use-dwarf-correlation --use-first-loadable-segment-as-base",
        "--use-dwarf-correlation --compress-recursion=0 " + UNMERGED,
        "--use-dwarf-correlation --sample-profile-cold-inline-threshold=45"
      })
  void givesLlvmProfgensText(String flags) {
    assertSameText(probed, List.of(flags.split(" ", -1)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--populate-profile-symbol-list", LISTED, "--ignore-stack-samples", "--use-md5"})
  void theBinaryFormatHoldsWhatLlvmProfgensDoes(String flag) {
    Path theirs = directory.resolve("theirs.prof");
    run(
        Tools.llvm("llvm-profgen"),
        "--binary",
        probed.binary(),
        "--perfscript",
        probed.branches(),
        flag,
        "-o",
        theirs);
    Path ours = profile(probed, flag);

    String view = flag.contains("symbol-list") ? "--show-prof-sym-list" : "--all-functions";
    assertThat(show(ours, view)).contains("CFG checksum").isEqualTo(show(theirs, view));
    assertThat(asText(ours)).contains("!CFGChecksum").isEqualTo(asText(theirs));
  }

  @Test
  void callersThatMadeATailCallArePutBack() {
    assertThat(probed.profile(probed.branches(), List.of(UNMERGED.split(" ", -1))))
        .containsPattern("work:\\d+ @ forwards_twice:\\d+ @ forwards:\\d+ @ evens:\\d+ @ step]");
  }

  @Test
  void inputsMergeInAnyOrderAndThroughTheirCounts() throws IOException {
    String text = Files.readString(probed.branches());
    String events = text.substring(0, text.indexOf("\n\n") + 1);
    int middle = text.indexOf("\n\n", text.length() / 2) + 1;
    Path first = Files.writeString(directory.resolve("first"), text.substring(0, middle));
    Path second = Files.writeString(directory.resolve("second"), events + text.substring(middle));
    String whole = probed.profile(probed.branches());

    assertThat(probed.profile(second, first)).isEqualTo(whole);
    for (String kind : List.of("--infer-missing-frames", "--use-dwarf-correlation")) {
      Path counts =
          Files.writeString(
              directory.resolve("counts"),
              probed.profile(first, second, kind, "--skip-symbolization"));
      String expected =
          kind.contains("dwarf") ? probed.reference("--unsymbolized-profile", counts, kind) : whole;
      assertThat(probed.profile("--unsymbolized-profile", counts, kind)).isEqualTo(expected);
    }
  }

  @Test
  void bothClangsInlineWhatTheProfileSays() {
    for (Path clang : List.of(Tools.require("clang-19"), Tools.llvm("clang"))) {
      SteppedProgram program = stepped(build("by-clang", clang, PROBES, source));
      assertSameText(program, List.of());
      for (String kind :
          List.of("--format=llvm", "--format=llvm-text", LISTED, "--contexts=false")) {
        Run compiled =
            Run.attempt(
                directory,
                clang,
                PROBES,
                "-fprofile-sample-use=" + profile(program, kind),
                "-Rpass=sample-profile-inline",
                "-mllvm",
                "-report-profile-staleness",
                "-S",
                "-emit-llvm",
                source,
                "-o",
                "-");

        assertThat(compiled.out()).as(kind).containsPattern("function_entry_count\", i64 [1-9]");
        assertThat(compiled.err())
            .as(kind)
            .contains("to match profiling context")
            .containsPattern("\\(0/\\d+\\) of functions' profile are invalid");
      }
    }
  }

  @Test
  void aSharedLibrary() {
    Path clang = Tools.llvm("clang");
    Path library = build("libwork.so", clang, PROBES, "-DLIBRARY", "-shared", "-fPIC", source);
    Path driver = build("driver", clang, LINES, "-DDRIVER", source, library);
    SteppedProgram program = new SteppedProgram(library, stepped(driver).branches(), driver);

    assertSameText(program, List.of("--ignore-stack-samples"));
    assertSameText(program, List.of());
  }

  /** clang 22 cannot build this: it refuses the distances that clang 19 gets wrong. */
  @Test
  void cppWithThinLtoAndSplitFunctions() {
    List<Object> build =
        List.of(
            Tools.require("clang++-19"),
            PROBES,
            "-std=c++17",
            "-flto=thin",
            Project.fixture("pgo/templates.cpp"));
    Path whole = build("templates", build);
    SteppedProgram first = stepped(whole, 150);
    assertSameText(first, List.of());
    assertSameText(first, List.of("--ignore-stack-samples"));
    assertThat(messages(first)).doesNotContain("warning");

    Path split =
        build(
            "split",
            build,
            "-fprofile-sample-use=" + profile(stepped(whole, 3000)),
            "-fsplit-machine-functions");
    assertThat(run(Tools.llvm("llvm-nm"), split)).contains(".cold");
    SteppedProgram second = stepped(split, 150);
    assertSameText(second, List.of("--ignore-stack-samples"));
    assertSameText(second, List.of());
    // The warning needs a sample at a stray probe, which a dozen may lack.
    assertThat(messages(stepped(split, 3000))).contains("without -fsplit-machine-functions");
  }

  @Test
  void onlyAProfileOfLinesNeedsTheirDebugInformation() {
    Path clang = Tools.llvm("clang");
    Path binary = build("terse", clang, PROBES, "-fno-debug-info-for-profiling", source);
    SteppedProgram program = stepped(binary);

    assertThat(messages(probed)).doesNotContain("warning");
    assertThat(messages(program, "--contexts=false")).doesNotContain("warning");
    assertThat(messages(program, "--contexts=false", "--use-dwarf-correlation"))
        .contains("warning", "build with -gline-tables-only -fdebug-info-for-profiling");
  }

  @Test
  void flowSensitiveDiscriminatorsOverTwoRounds() {
    List<Object> build = List.of(Tools.llvm("clang"), LINES, FLOW_SENSITIVE, source);
    Path firstProfile = profile(stepped(build("round1", build)), "--contexts=false");
    SteppedProgram second = stepped(build("round2", build, "-fprofile-sample-use=" + firstProfile));
    assertSameText(second, List.of("--ignore-stack-samples"));
    Path profile = profile(second, "--contexts=false");

    assertThat(show(profile, "--show-sec-info-only")).contains("fs-discriminator");
    Run third =
        Run.attempt(
            directory,
            build,
            "-fprofile-sample-use=" + profile,
            "-mllvm",
            "-debug-pass=Structure",
            "-Rpass-analysis=sample-profile",
            "-o",
            "round3");
    assertThat(third.err()).contains("SampleFDO loader in MIR", "samples from profile");
    run(directory.resolve("round3"), 10);
  }

  @Test
  void ourBurstsHaveTheirCallersWithoutFramePointers() {
    Tools.assumeRecording();
    Path binary = build("frameless", Tools.llvm("clang"), PROBES, "-fomit-frame-pointer", source);
    Path data = directory.resolve("bursts.data");
    Footfall.output("record", "-b", "-F", 500, "-o", data, "--", binary, 600);

    // main never returns within a burst, so only the unwinder can tell that it is a caller.
    assertThat(
            new SteppedProgram(binary, data, data).profile(data, List.of(UNMERGED.split(" ", -1))))
        .containsPattern("\\[main:\\d+ @ work:\\d+ @ odds:\\d+ @ step]");
  }

  @Test
  void probesWithoutSymbolsOrSizesNameTheCure() throws IOException {
    Path stripped = Files.createDirectories(directory.resolve("stripped")).resolve("probed");
    run(Tools.llvm("llvm-objcopy"), "--strip-all-gnu", probed.binary(), stripped);
    List<Object> pgo =
        List.of("pgo", "--binary", stripped, probed.branches(), "--format=text", "-o", "-");

    assertThat(Footfall.attempt(pgo).err()).contains("is stripped", "--debug-binary");
    assertThat(Footfall.output(pgo, "--debug-binary", probed.binary()))
        .isEqualTo(probed.profile(probed.branches()));

    run(Tools.llvm("llvm-objcopy"), "--strip-debug", probed.binary(), stripped);
    Run sizeless = Footfall.attempt(pgo);
    assertThat(sizeless.out()).contains("!CFGChecksum");
    assertThat(sizeless.err()).contains("sizes", "-fdebug-info-for-profiling");
  }

  private static void assertSameText(SteppedProgram program, List<String> flags) {
    assertThat(program.profile("--perfscript", program.branches(), flags))
        .isEqualTo(program.reference("--perfscript", program.branches(), flags));
  }

  private static Path profile(SteppedProgram program, String... flags) {
    Path file = Path.of(program.binary() + ".prof");
    Footfall.output(
        "pgo", "--binary", program.binary(), program.branches(), List.of(flags), "-o", file);
    return file;
  }

  private static String messages(SteppedProgram program, String... flags) {
    List<Object> pgo = List.of("pgo", "--binary", program.binary(), program.branches());
    return Footfall.attempt(pgo, List.of(flags), "-o", program.binary() + ".prof").err();
  }

  private static String show(Path profile, String view) {
    return run(Tools.llvm("llvm-profdata"), "show", "--sample", view, profile);
  }

  private static String asText(Path profile) {
    return run(Tools.llvm("llvm-profdata"), "merge", "--sample", "--text", profile, "-o", "-");
  }

  private static Path build(String name, Object... command) {
    run(List.of(command), "-o", name);
    return directory.resolve(name);
  }

  private static SteppedProgram stepped(Path binary) {
    return stepped(binary, MILLISECONDS);
  }

  private static SteppedProgram stepped(Path binary, int length) {
    Path text = Path.of(binary + ".txt");
    run(stepper, "-g", "-m", "bp", "-n", 48, "-i", 1000, "-o", text, "--", binary, length);
    return new SteppedProgram(binary, text, text);
  }

  private static String run(Object... command) {
    return Run.output(directory, command);
  }
}
