package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.analysis.naming.NamedPlace;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.MappingNote;
import dev.footfall.internal.image.MappingNotes;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.report.CodeSite;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.testing.RawRecording;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Inputs of very many items, in a small heap. The timeout is for work that grows faster. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ManyItemsTest {
  private static final long CODE = 1L << 32;

  @TempDir Path directory;

  private Run inSmallHeap(Object... command) {
    List<String> java = Footfall.process();
    return Run.attempt(
        directory, java.getFirst(), "-Xmx64m", java.subList(1, java.size()), List.of(command));
  }

  @Test
  void theSameOffsetInManyFilesDoesNotFillOneBucket() {
    assertThat(
            IntStream.range(0, 1000)
                .map(i -> new CodeSite("/lib" + i, 0, "").hashCode())
                .distinct())
        .hasSizeGreaterThan(900);
  }

  /** As {@code main} is in a fleet's programs, and {@code <lambda>} in a program's scripts. */
  @Test
  void oneNameInManyFilesDoesNotFillOneBucket() {
    List<Function<String, Object>> keys =
        List.of(
            file -> new SourceFrame("f", file, 1, false, 0, false),
            ManyItemsTest::frameIn,
            file -> new Location(binary(file), 0, List.of(frameIn("f.c"))),
            file ->
                new NamedPlace(
                    binary(file), 0, List.of(new SourceFrame("f", null, 0, false, 0, false)), ""));
    assertThat(keys)
        .allSatisfy(key ->
            assertThat(
                    IntStream.range(0, 1000).map(i -> key.apply("/lib" + i).hashCode()).distinct())
                .hasSizeGreaterThan(900));
  }

  private static CodeFile binary(String path) {
    return new CodeFile(path, null, CodeKind.NATIVE);
  }

  private static Frame frameIn(String source) {
    return new Frame("f", null, source, 1, false, 0, false, Frame.NATIVE);
  }

  @Test
  void aMergeOfManyEventsHasEachAndListsFew() throws IOException {
    StringBuilder text = new StringBuilder();
    for (int event = 0; event < 8000; event++) {
      text.append("c 1 1.000000: 1 e%d:u:\n\t10 f%1$d (/a)\n\n".formatted(event));
    }
    Path merge = directory.resolve("events.ffm");
    Footfall.output("merge", Files.writeString(directory.resolve("text"), text), "-o", merge);

    assertThat(Footfall.folded(merge, "-e", "e7999")).containsOnlyKeys("c;f7999");
    assertThat(Footfall.attempt("report", merge).err()).contains("e20:u and 7,979 more");
  }

  @Test
  void manyUnnamedAddressesInAFileWithALongName() throws IOException {
    RawRecording recording = new RawRecording();
    recording.mmap(1, 1, CODE, 1 << 20, 0, "/no/" + "x".repeat(60_000));
    for (int i = 0; i < 20_000; i++) {
      recording.sample(1, 2, CODE + i);
    }
    Run run = inSmallHeap("report", recording.writeTo(directory.resolve("perf.data")));

    assertThat(run.out()).as(run.err()).contains("20,000 samples");
  }

  @Test
  void manyNotesOnAMappingThatIsOftenRepeated() throws IOException {
    RawRecording recording = new RawRecording();
    ByteSink notes = new ByteSink();
    for (int i = 0; i < 2000; i++) {
      recording.mmap(1, 1, CODE, 1 << 20, 0, "//anon");
      MappingNote.Range range = new MappingNote.Range(CODE + 16L * i, 16, 0);
      MappingNotes.write(
          new MappingNote(1, 1, CODE, MappingNote.Kind.COPY, "/no/app", null, range), notes);
    }
    byte[] pipe = recording.sample(1, 2, CODE + 16 * 1999).asPipe();
    Path file = directory.resolve("perf.data");
    Files.write(file, new ByteSink().bytes(pipe).bytes(notes).toArray());
    Run run = inSmallHeap("report", file);

    assertThat(run.out()).as(run.err()).contains("[app]");
  }

  @Test
  void theGroupsOfEventsAreNotParsedAgainForEach() {
    ByteSink feature = new ByteSink().u64(Features.GROUP_DESC).u32(3000).zeros(3000 * 12);
    byte[] pipe =
        new RawRecording()
            .record(RecordType.FEATURE, 0, body -> body.bytes(feature).align(8))
            .asPipe();
    Features features = PerfData.read(Bytes.of("pipe", pipe), new Diagnostics()).features();

    assertThat(features.groups()).hasSize(3000).isSameAs(features.groups());
  }

  @Test
  void aMergedProfileIsNotExpandedIntoTheHeap() throws IOException {
    Path file = directory.resolve("zeros.ffm");
    try (OutputStream out = Files.newOutputStream(file)) {
      MergeFile.writeBody(new ByteSink().zeros(70 << 20), out);
    }

    assertThat(inSmallHeap("report", file).err()).contains("at offset 0x1: a name is missing");
  }
}
