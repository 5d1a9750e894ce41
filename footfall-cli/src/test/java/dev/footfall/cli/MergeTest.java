package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.pack.Pack;
import dev.footfall.merge.NamedStack;
import dev.footfall.merge.ProfileMerger;
import dev.footfall.merge.SourceReader;
import dev.footfall.testing.Project;
import dev.footfall.testing.RawRecording;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The command {@code merge}, and what the other commands make of its file. */
class MergeTest {
  private static final Path FORMATS = Project.fixture("formats");
  private static final Path BINARY = MadeUpSource.BINARY;
  private static final Path BRANCHES = FORMATS.resolve("branches.pack");
  private static final List<Object> SYMBOLS = List.of("--symbol-dir", FORMATS);

  @TempDir Path directory;
  private int merges;

  @ParameterizedTest
  @CsvSource({
    "pack-1.pack, --lines",
    "pack-1.pack, --no-inline",
    "chains-1.data, --lines",
    "java-2.data, --lines",
    "java-2.data, --jit-tiers",
    "jit-1.data, --lines",
    "frames-1.data, --language=python",
    "frames-1.data, --all-frames",
    "wall-1.data, --event=wall",
    "alloc-1.data, --event=alloc",
    "alloc-1.data, --event=cpu-clock",
    "dart-1.data, --weight=bytes",
    "probes.data, --weight=samples"
  })
  void aMergedFileReportsAsItsInputDoes(String name, String option) {
    Path input = FORMATS.resolve(name);
    Path merged = merge(input);
    for (String format : List.of("folded", "top", "tree")) {
      List<Object> options = List.of(SYMBOLS, option, "--format", format);
      assertThat(
              Footfall.output("report", merged, options)
                  .replace(merged.toString(), input.toString()))
          .isNotEmpty()
          .isEqualTo(Footfall.output("report", input, options));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"llvm-text", "counts", "bolt", "virtual-calls"})
  void pgoGivesTheSameProfileAndVerdictFromAMergeThatHadNoBinary(String format) throws IOException {
    Path merged = merge(recordingIn(BRANCHES));
    assertSamePgo(merged, List.of(BRANCHES), BINARY, "--format", format);
  }

  @Test
  void aFileWithNoBuildIdIsNamedLaterFromWhereTheUserSaysItIs() {
    Path input = FORMATS.resolve("notes-1.data");
    assertThat(Footfall.folded(merge(input), SYMBOLS)).isEqualTo(Footfall.folded(input, SYMBOLS));
  }

  @Test
  void theDirectoryOfAPerfMapIsNoPartOfTheBytes() throws IOException {
    List<Path> merged = new ArrayList<>();
    for (String name : List.of("here", "there")) {
      Path place = Files.createDirectory(directory.resolve(name));
      Files.writeString(place.resolve("perf-5000001.map"), "10000 100 generated\n");
      new RawRecording()
          .comm(5000001, 1, "vm", true)
          .mmap(5000001, 2, 0x10000, 4096, 0, "//anon")
          .sample(5000001, 3, 0x10010)
          .writeTo(place.resolve("perf.data"));
      merged.add(merge(place));
    }
    assertThat(Footfall.leaves(merged.getFirst())).containsOnlyKeys("generated_[j]");
    assertThat(merged.getFirst()).hasSameBinaryContentAs(merged.getLast());
  }

  @Test
  void pgoEstimatesFromMergedSamplesWithoutBranches() {
    Path input = FORMATS.resolve("pack-1.pack");
    assertSamePgo(merge(input), List.of(input), BINARY, "--format", "llvm-text");
  }

  @Test
  void pseudoProbesKeepTheirContextsAndAnotherBuildAtTheSamePathIsLeftOut() {
    Tools.assumeRecording();
    Path program = directory.resolve("program");
    List<Object> clang =
        List.of(
            Tools.llvm("clang"),
            "-g",
            "-fpseudo-probe-for-profiling",
            "-Wl,--build-id",
            Project.fixture("pgo/contexts.c"),
            "-o",
            program);
    Run.output(directory, clang, "-O1");
    Path older = recordBranches("older", program);
    Run.output(directory, clang, "-O2");
    List<Path> runs = List.of(recordBranches("a", program), recordBranches("b", program));

    String profile = assertSamePgo(merge(runs), runs, program, "--format", "llvm-text");
    assertThat(profile).contains("!CFGChecksum", "!Attributes");
    assertThat(merge(merge(runs.get(1)), runs.get(0))).hasSameBinaryContentAs(merge(runs));
    Run mixed =
        Footfall.attempt("pgo", merge(runs, older), "--binary", program, "--format", "llvm-text");
    assertThat(mixed.out()).isEqualTo(profile);
    assertThat(mixed.err())
        .containsPattern("[0-9.]+% of the samples in program are left out, being in 1 other build");
  }

  @Test
  void annotateShowsTheSameSamplesAndBranches() throws IOException {
    Path input = recordingIn(BRANCHES);
    Path merged = merge(input);
    assertThat(Footfall.output("annotate", merged, "measure", SYMBOLS))
        .contains("675 to Square::area")
        .isEqualTo(Footfall.output("annotate", input, "measure", SYMBOLS));
    Run generated = Footfall.attempt("annotate", merge(FORMATS.resolve("java-2.data")));
    assertThat(generated.err()).contains("has only the names of its code; annotate a recording");
  }

  @Test
  void diffTakesTheSourcesOfASmallMergeAsItsRuns() throws IOException {
    List<Path> runs = new ArrayList<>();
    for (int i = 0; i < 7; i++) {
      runs.add(source("run" + i, i));
    }
    List<Path> before = runs.subList(0, 3);
    List<Path> after = runs.subList(3, 7);
    assertThat(Footfall.output("diff", merge(before), merge(after), "--format", "folded").lines())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            Footfall.output("diff", "--before", before, "--after", after, "--format", "folded")
                .lines()
                .toList());
  }

  @Test
  void importedProfilesAddUpByWeight() throws IOException {
    Path slow =
        Files.writeString(
            directory.resolve("slow.txt"), "app 1 1.0: 1000 cycles:u:\n\t10 f (/x)\n\n");
    Path fast =
        Files.writeString(
            directory.resolve("fast.txt"), "app 1 1.0: 10 cycles:\n\t10 f (/x)\n\t20 g (/x)\n\n");
    assertThat(Footfall.output("report", merge(slow, fast), "--format", "folded"))
        .isEqualTo("app;f 1000\napp;g;f 10\n");
  }

  @Test
  void aRecordingItsPackAndItsGzipAreOneSource() throws IOException {
    Path plain = recordingIn(BRANCHES);
    Path gzip = directory.resolve("copy.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(gzip))) {
      Files.copy(plain, out);
    }
    Path all = directory.resolve("all");
    Run run = Footfall.attempt("merge", plain, gzip, BRANCHES, plain, "-o", all, "--strict");
    assertThat(run.err())
        .contains(gzip + ": is a duplicate", plain + ": is a duplicate", "1 source\n");
    assertThat(all).hasSameBinaryContentAs(merge(BRANCHES)).hasSameBinaryContentAs(merge(gzip));
  }

  @Test
  void badFilesAreSkippedWholeAndListedAndStrictWritesNothing() throws IOException {
    Path fleet = Files.createDirectories(directory.resolve("fleet/host"));
    Path good = source("fleet/host/good", 1);
    byte[] other = Files.readAllBytes(source("other", 2));
    Files.write(fleet.resolve("growing"), Arrays.copyOf(other, other.length - 5));
    Files.write(fleet.resolve("empty"), new byte[0]);
    byte[] merged = Files.readAllBytes(merge(BRANCHES));
    merged[merged.length / 2] ^= 1;
    Files.write(fleet.resolve("flipped"), merged);
    Files.writeString(fleet.resolve(".hidden"), "not looked at");
    Files.createSymbolicLink(fleet.resolve("loop"), fleet.getParent());
    Path output = fleet.resolve("all.ffm");

    assertThat(Footfall.attempt("merge", fleet.getParent(), "--strict", "-o", output).status())
        .isEqualTo(Main.FAILED);
    assertThat(output).doesNotExist();
    for (int round = 0; round < 2; round++) {
      Run run = Footfall.attempt("merge", fleet.getParent(), "-o", output);
      assertThat(run.err())
          .contains(
              "growing: ", "empty: is empty; skipped", "flipped: ", "1 source, 3 files skipped");
      assertThat(output).hasSameBinaryContentAs(merge(good));
    }
    assertThat(Footfall.attempt("merge", fleet.resolve("empty"), "-o", output).err())
        .contains("nothing to merge");
    assertThat(Footfall.attempt("merge", good, fleet.resolve("typo"), "-o", output).status())
        .isEqualTo(Main.FAILED);
    assertThat(Footfall.attempt("report", good, "-o", output).err())
        .contains("is a merged profile, and would be overwritten");
    assertThat(Footfall.attempt("merge", fleet, "-o", good).status()).isEqualTo(Main.FAILED);
  }

  @Test
  void aUriIsAnsweredWithTheJobToSubmit() {
    Run run = Footfall.attempt("merge", "s3a://profiles/day", "-o", directory.resolve("x"));
    assertThat(run.status()).isEqualTo(Main.FAILED);
    assertThat(run.err()).contains("spark-submit --class", " s3a://profiles/day -o ");
  }

  @Test
  void theStoredSampleStillReadsAndANewerVersionIsRefused() throws IOException {
    Path stored = FORMATS.resolve("merge-1.ffm");
    assertThat(Footfall.folded(stored, SYMBOLS, "--event", "alloc", "--lines"))
        .isEqualTo(Footfall.folded(FORMATS.resolve("alloc-1.data"), "--event", "alloc", "--lines"));
    assertThat(Footfall.output("pgo", stored, "--binary", BINARY, "--format", "llvm-text"))
        .contains(" 2: 900 _ZNK6Square4areaEl:675 _ZNK8Triangle4areaEl:225");
    byte[] newer = Files.readAllBytes(stored);
    newer[Long.BYTES] = 2;
    assertThat(Footfall.attempt("report", Files.write(directory.resolve("newer"), newer)).err())
        .contains("version 2, which needs a newer footfall");
  }

  @Test
  void namedStacksHaveTheirHostAndDay() throws IOException {
    Path input = source("one", 5);
    SourceReader reader = new ProfileMerger().open();
    List<NamedStack> stacks = new ArrayList<>();
    reader.stacks(reader.read(input), stacks::add);
    assertThat(stacks)
        .allMatch(stack ->
            stack.host().equals(Optional.of("web"))
                && stack.start().equals(Optional.of(MadeUpSource.MONDAY.plusSeconds(5))));
    assertThat(
            stacks.stream()
                .collect(
                    Collectors.groupingBy(
                        stack -> stack.functions().getFirst(),
                        Collectors.summingLong(NamedStack::samples))))
        .isEqualTo(Footfall.leaves(input));
  }

  /** Returns the profile. */
  private static String assertSamePgo(
      Path merged, List<Path> inputs, Path binary, Object... options) {
    Run direct = Footfall.attempt("pgo", inputs, "--binary", binary, List.of(options));
    assertThat(direct.status()).as(direct.err()).isZero();
    Run fromMerge = Footfall.attempt("pgo", merged, "--binary", binary, List.of(options));
    assertThat(fromMerge.out()).isEqualTo(direct.out());
    assertThat(fromMerge.err()).isEqualTo(direct.err());
    return direct.out();
  }

  private Path recordBranches(String name, Path program) {
    Path file = directory.resolve(name);
    Run.output(
        directory,
        Footfall.process(),
        "record",
        "--branches",
        "-F",
        500,
        "-o",
        file,
        "--",
        program,
        200);
    return file;
  }

  private Path recordingIn(Path pack) throws IOException {
    Bytes recording = new Pack(Bytes.map(pack), new Diagnostics()).recording().getFirst();
    return Files.write(directory.resolve("perf.data"), recording.toArray(0, recording.size()));
  }

  private Path source(String name, int seed) throws IOException {
    return MadeUpSource.write(
        directory.resolve(name), seed, "web", MadeUpSource.MONDAY.plusSeconds(seed));
  }

  private Path merge(Object... inputs) {
    Path file = directory.resolve("merged-" + ++merges);
    Footfall.output("merge", List.of(inputs), "-o", file);
    return file;
  }
}
