package dev.footfall.cli;

import static dev.footfall.internal.perfdata.CpuMode.MARKER_KERNEL;
import static dev.footfall.internal.perfdata.CpuMode.MARKER_USER;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.RawRecording;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final long KERNEL = 0xffffffff81000000L;
  private static final long MODULE = 0xffffffffc0000000L;

  @TempDir Path directory;

  /** A parent that re-maps after a fork, and a child that execs. The records are out of order. */
  private Path family(ByteOrder order) throws IOException {
    return new RawRecording(order)
        .sample(2, 3_000_000_000L, 0x1800)
        .sample(2, 5_000_000_000L, 0x1800)
        .sample(1, 3_000_000_000L, 0x1800)
        .sample(1, 3_000_000_000L, 0x2800)
        .comm(2, 4_000_000_000L, "child", true)
        .mmap(2, 4_000_000_001L, 0x1000, 0x1000, 0, "/none/new")
        .comm(1, 10, "parent", true)
        .mmap(1, 20, 0x1000, 0x2000, 0, "/none/old")
        .fork(1, 2, 30)
        .mmap(1, 40, 0x1000, 0x1000, 0, "/none/over")
        .writeTo(directory.resolve("family-" + order));
  }

  private static long sum(Map<String, Long> stacks) {
    return stacks.values().stream().mapToLong(Long::longValue).sum();
  }

  @Test
  void aSampleGetsTheMappingAndNameOfItsMomentInEitherByteOrder() throws IOException {
    for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
      assertThat(Footfall.folded(family(order)))
          .containsOnly(
              entry("child;[new]", 1L), entry("parent;[old]", 2L), entry("parent;[over]", 1L));
    }
  }

  @Test
  void perfReadsTheBigEndianFileAsWeDo() throws IOException {
    assertThat(Perf.samplesBy("dso", family(ByteOrder.BIG_ENDIAN)))
        .containsOnly(entry("new", 1L), entry("old", 2L), entry("over", 1L));
  }

  @Test
  void filtersChooseByProcessThreadCommandAndTime() throws IOException {
    Path family = family(ByteOrder.LITTLE_ENDIAN);

    assertThat(Footfall.folded(family, "--pid", 2)).containsOnlyKeys("child;[new]", "parent;[old]");
    assertThat(Footfall.folded(family, "--tid", 1))
        .containsOnlyKeys("parent;[over]", "parent;[old]");
    assertThat(Footfall.folded(family, "--comm", "child,other")).containsOnlyKeys("child;[new]");
    assertThat(Footfall.folded(family, "--time", "4.5,")).containsOnlyKeys("child;[new]");
    assertThat(sum(Footfall.folded(family, "--time", "50%/1"))).isEqualTo(3);
    assertThat(Footfall.attempt("report", family, "--pid", 9).err()).contains("no sample passes");
  }

  @Test
  void focusAndIgnoreSplitTheSamplesByAnyFrame() {
    Map<String, Long> focused = Footfall.folded(Example.INPUT, "--focus", "^comes_f");
    Map<String, Long> rest = Footfall.folded(Example.INPUT, "--ignore", "^comes_f");

    assertThat(focused.keySet()).isNotEmpty().allMatch(stack -> stack.contains(";comes_first_[i]"));
    assertThat(rest.keySet()).noneMatch(stack -> stack.contains("comes_first"));
    assertThat(sum(focused) + sum(rest)).isEqualTo(Example.SAMPLES);
  }

  @Test
  void inputsAreMerged() {
    Map<String, Long> doubled = new TreeMap<>(Footfall.folded(Example.INPUT));
    doubled.replaceAll((_, samples) -> 2 * samples);

    assertThat(Footfall.folded(Example.INPUT, Example.RECORDING)).isEqualTo(doubled);
  }

  @Test
  void threadsOfOneNameAreApartOnlyWhereTheTableShowsThreads() throws IOException {
    Path file =
        new RawRecording()
            .comm(1, 1, "app", true)
            .comm(2, 1, "app", true)
            .sample(1, 2, 0x10, MARKER_USER, 0x10)
            .sample(2, 3, 0x10, MARKER_USER, 0x10)
            .writeTo(directory.resolve("two.data"));

    assertThat(Footfall.output("report", file, "--sort", "thread"))
        .contains(" 1  1:app", " 1  2:app");
    assertThat(Footfall.output("report", file, "--sort", "command")).contains(" 2  app");
  }

  @Test
  void inlinedCodeCountsAsItsHostOnRequest() {
    Map<String, Long> inlined = Footfall.leaves(Example.INPUT);

    assertThat(Footfall.leaves(Example.INPUT, "--no-inline"))
        .containsEntry("insert", inlined.get("insert") + inlined.get("hash_[i]"))
        .doesNotContainKey("hash_[i]");
  }

  @Test
  void aTotalCountsARecursiveStackOnce() throws IOException {
    Path file =
        new RawRecording()
            .mmap(1, 1, 0x1000, 0x1000, 0, "/none/a")
            .mmap(1, 1, 0x2000, 0x1000, 0, "/none/b")
            .sample(1, 2, 0x2000, MARKER_USER, 0x2000, 0x1010, 0x2010, 0x1020)
            .sample(1, 3, 0x1000)
            .writeTo(directory.resolve("recursive"));

    assertThat(
            Footfall.output("report", file, "--sort", "dso")
                .lines()
                .skip(2)
                .map(row -> row.strip().replaceAll(" +", " ")))
        .containsExactly("50.00% 100.00% 1 a", "50.00% 50.00% 1 b");
  }

  @Test
  void theKernelAndItsModulesAreNamedByKallsymsAsEditorsSaveIt() throws IOException {
    Path file =
        new RawRecording()
            .mmap(-1, 0, KERNEL, 0x100000, KERNEL, "[kernel.kallsyms]_text")
            .mmap(-1, 0, MODULE, 0x1000, 0, "/lib/modules/1/snd-pcm.ko.xz")
            .sample(1, 1, MODULE + 4, MARKER_KERNEL, MODULE + 4, KERNEL + 0x200, MARKER_USER, 0x99)
            .writeTo(directory.resolve("kernel"));
    Path kallsyms =
        Files.writeString(
            directory.resolve("kallsyms"),
            """
            \ufeffffffffffc0000000 t play\t[snd_pcm]

            ffffffff81000000 T _text
            ffffffff81000100 T caller
            ffffffff81000200 T next
            """
                .replace("\n", "\r\n"));

    assertThat(Footfall.folded(file, "--kallsyms", kallsyms))
        .containsOnlyKeys(":1;[unknown];caller_[k];play_[k]");
  }

  @Test
  void aKernelThatWasLoadedElsewhereIsMovedToItsAnchor() throws IOException {
    long moved = KERNEL + 0x2000000;
    Path file =
        new RawRecording()
            .mmap(-1, 0, moved, 0x100000, moved, "[kernel.kallsyms]_text")
            .sample(1, 1, moved + 0x104)
            .writeTo(directory.resolve("kernel"));
    Path kallsyms =
        Files.writeString(
            directory.resolve("kallsyms"), "ffffffff81000000 T _text\nffffffff81000100 T hot\n");

    assertThat(Footfall.folded(file, "--kallsyms", kallsyms)).containsOnlyKeys(":1;hot_[k]");
  }

  @Test
  void namesStayTextInFoldedStacksAndTables() throws IOException {
    Path file =
        new RawRecording()
            .comm(1, 1, "a;b\n\033[2J", true)
            .sample(1, 2, 0x10)
            .writeTo(directory.resolve("names"));

    assertThat(Footfall.folded(file)).containsOnlyKeys("a:b??[2J;[unknown]");
    assertThat(Footfall.output("report", file, "--sort", "comm")).contains("a;b??[2J");
    assertThat(Footfall.output("info", file)).doesNotContain("\033");
  }

  @Test
  void pprofReadsOurProfileAndAgreesOnEveryFunction() {
    Path profile = directory.resolve("profile.pb.gz");
    Footfall.output("report", Example.INPUT, "-o", profile);

    String top =
        Run.output(
            directory,
            Tools.installed("pprof/pprof"),
            "-top",
            "-nodefraction=0",
            "-sample_index=samples",
            profile);

    Map<String, Long> flat = new TreeMap<>();
    Matcher row = Pattern.compile("(?m)^ +([1-9]\\d*) .*%  (\\w+)( \\(inline\\))?$").matcher(top);
    while (row.find()) {
      flat.put(row.group(2) + (row.group(3) == null ? "" : "_[i]"), Long.valueOf(row.group(1)));
    }
    assertThat(flat).isEqualTo(Footfall.leaves(Example.INPUT));
  }
}
