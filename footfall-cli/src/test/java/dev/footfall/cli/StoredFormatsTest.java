package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Files that footfall once wrote, and must always read. They are never made anew: a new version of
 * a format gets a new file beside the old one.
 */
class StoredFormatsTest {
  private static final Path PACK = Project.fixture("formats/pack-1.pack");
  private static final Path JAVA = Project.fixture("formats/java-1.data");
  private static final Path DART = Project.fixture("formats/dart-1.data");
  private static final Path BINARY = Project.fixture("formats/sample");

  @TempDir Path directory;

  @Test
  void aPackNamesItsSamplesFromItsOwnBinary() {
    assertThat(Footfall.leaves(PACK, "--strict", "--lines"))
        .isEqualTo(
            Map.of(
                "Square::area (./sample.cpp:5)", 12L,
                "Triangle::area (./sample.cpp:6)", 7L,
                "measure (./sample.cpp:14)", 2L,
                "measure (./sample.cpp:15)", 21L));
  }

  @Test
  void allocationsHaveTheirClassesAndBytes() {
    assertThat(Footfall.output("report", "-e", "alloc", Project.fixture("formats/alloc-1.data")))
        .contains("278 samples of alloc, 792,654,005 bytes")
        .containsPattern("677,921,422 +byte\\[] +Sites.first")
        .containsPattern("114,045,071 +Sites.Point +Sites.second");
  }

  @Test
  void aNewerPackIsRefused() throws IOException {
    Run run = Footfall.attempt("report", withByteAfter(PACK, "{\"version\":", '2'));
    assertThat(run.status()).isEqualTo(Main.FAILED);
    assertThat(run.err()).hasLineCount(1).contains("a pack of version 2", "use a newer one");
  }

  /** The journal is made up, so that it has no code of the JDK's. It has every kind of entry. */
  @Test
  void aJournalNamesCompiledInlinedAndInterpretedJava() {
    assertThat(Footfall.folded(JAVA, "--strict", "--lines"))
        .isEqualTo(
            Map.of(
                "java;demo.App.main (App.java:5)_[j]", 1L,
                "java;demo.App.main (App.java:6)_[j]", 2L,
                "java;demo.App.main (App.java:6)_[j];demo.App.square (App.java:12)_[i]", 3L,
                "java;fill_bytes_[j]", 1L));
    Run run = Footfall.attempt("annotate", JAVA, "demo.App.main");
    assertThat(run.out()).containsPattern("60.00% +11004 +imul edi, edi");
    assertThat(run.err()).contains("process 8: is not HotSpot");
  }

  @Test
  void aJournalOfOutlinesNamesTheSameFramesAndHasCodeOnlyOfWhatWasHot() {
    Path outlined = Project.fixture("formats/java-2.data");
    assertThat(Footfall.folded(outlined, "--strict", "--lines"))
        .isEqualTo(Footfall.folded(JAVA, "--lines"));
    assertThat(Footfall.output("annotate", outlined, "fill_bytes")).containsPattern("12002 +nop");
    Run cold = Footfall.attempt("annotate", outlined, "demo.App.main");
    assertThat(cold.status()).isEqualTo(Main.FAILED);
    assertThat(cold.err()).contains("only the machine code that many samples hit", "dwarf");
  }

  @Test
  void aNewerJournalCostsOnlyTheJavaNames() throws IOException {
    Path newer = withByteAfter(JAVA, "footfJVM\0", 3);
    assertThat(Footfall.leaves(newer)).isEqualTo(Map.of("[unknown]", 7L));
    assertToldAndStrictlyRefused(newer, "format 3, which needs a newer footfall");
  }

  @Test
  void dartsClassesAreNamedWithoutTheSnapshot() {
    assertThat(Footfall.leaves(DART, "--strict"))
        .containsEntry("Small", 10L)
        .containsEntry("Wide", 5L)
        .containsEntry("_List", 8L);
    assertThat(Footfall.output("report", DART, "--weight", "bytes", "--format", "folded"))
        .contains(";Small 160\n", ";Wide 320\n");
  }

  @Test
  void newerDartClassesCostOnlyTheirNames() throws IOException {
    Bytes section =
        PerfData.open(DART, new Diagnostics()).features().section(Features.DART_CLASSES);
    String classes = new String(section.toArray(0, section.size()), StandardCharsets.ISO_8859_1);
    Path newer = withReplaced(DART, classes, "\2" + classes.substring(1));
    assertThat(Footfall.leaves(newer)).doesNotContainKey("Small").containsValue(10L);
    assertToldAndStrictlyRefused(newer, "version 2, which needs a newer footfall");
  }

  @Test
  void emulatedBranchesGiveTheirCallsAndVtables() {
    Path recording = Project.fixture("formats/branches.pack");
    assertThat(
            Footfall.output(
                "pgo", recording, "--strict", "--binary", BINARY, "--format", "llvm-text"))
        .contains(
            " 2: 900 _ZNK6Square4areaEl:675 _ZNK8Triangle4areaEl:225\n",
            " 2: vtables _ZTV6Square:675 _ZTV8Triangle:225");
  }

  @Test
  void probeHitsHaveTheirArgumentsAndCallers() {
    List<Object> input =
        List.of(
            Project.fixture("formats/probes.data"), "--strict", "--symbol-dir", BINARY.getParent());
    assertThat(Footfall.output("script", input))
        .containsSubsequence("round=0", "round=1", "round=2");
    assertThat(Footfall.folded(input)).isEqualTo(Map.of("sample;[unknown];_start;run;measure", 3L));
  }

  private static void assertToldAndStrictlyRefused(Path file, String message) {
    assertThat(Footfall.attempt("report", file).err()).contains(message);
    assertThat(Footfall.attempt("report", file, "--strict").status()).isEqualTo(Main.FAILED);
  }

  private Path withByteAfter(Path file, String mark, int value) throws IOException {
    String content = Files.readString(file, StandardCharsets.ISO_8859_1);
    return withReplaced(
        file, mark + content.charAt(content.indexOf(mark) + mark.length()), mark + (char) value);
  }

  private Path withReplaced(Path file, String old, String replacement) throws IOException {
    String content = Files.readString(file, StandardCharsets.ISO_8859_1);
    return Files.writeString(
        directory.resolve("newer"), content.replace(old, replacement), StandardCharsets.ISO_8859_1);
  }
}
