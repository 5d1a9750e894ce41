package dev.footfall.internal.runtime.named;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.testing.RawRecording;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NamedFramesTest {
  private static final TableId TABLE = new TableId(200, "[test]");
  private static final int VERSION_BYTE = 17;

  private final NamedFrames frames = new NamedFrames(TABLE);
  private final Diagnostics diagnostics = new Diagnostics();
  private final ByteSink file = new ByteSink();

  private RecordedFrames read(byte[] records, TableId table) {
    byte[] whole =
        new ByteSink().bytes(new RawRecording().header(records.length)).bytes(records).toArray();
    return RecordedFrames.of(
        PerfData.read(Bytes.of("perf.data", whole), diagnostics), table, diagnostics);
  }

  @Test
  void everyFrameReadsBackAlsoFromTheNextFile() {
    Random random = new Random(1);
    Map<Long, SourceFrame> expected = new HashMap<>();
    for (int i = 0; i < 20_000; i++) {
      String function = "größe".repeat(1 + random.nextInt(20)) + random.nextInt(500);
      String source = random.nextBoolean() ? null : "/src/" + random.nextInt(9);
      FrameKind kind = FrameKind.tagged(1 + random.nextInt(3));
      long address = frames.addressOf(function, source, i % 7, kind);
      assertThat(frames.addressOf(function, source, i % 7, kind)).isEqualTo(address);
      expected.put(address - TABLE.start(), kind.frame(function, source, i % 7));
      if (random.nextInt(5000) == 0) {
        frames.writeNew(file);
      }
    }
    ByteSink next = new ByteSink();
    frames.switchFile(file, next);

    for (ByteSink records : new ByteSink[] {file, next}) {
      RecordedFrames read = read(records.toArray(), TABLE);
      expected.forEach((number, frame) -> assertThat(read.frames(number)).containsExactly(frame));
    }
    assertThat(read(file.toArray(), new TableId(201, "[other]"))).isNull();
    assertThat(diagnostics.texts()).isEmpty();
  }

  @Test
  void aNoteIsToldForEveryLaterFileUnlessItIsForOne() {
    frames.note("lasting");
    long unnamed = frames.unnamed("it had moved") - TABLE.start();
    frames.note("lasting");
    frames.noteOnce("passing", file);
    ByteSink next = new ByteSink();
    frames.switchFile(file, next);

    RecordedFrames read = read(next.toArray(), TABLE);
    assertThat(read.frames(unnamed)).isEmpty();
    assertThat(read.whyUnnamed()).isEqualTo("it had moved");
    assertThat(diagnostics.texts()).containsExactly("perf.data: lasting");
    read(file.toArray(), TABLE);
    assertThat(diagnostics.texts()).contains("perf.data: passing");
  }

  @Test
  void aFullTableKeepsItsFramesAndCallsNewOnesAlike() {
    long first = frames.addressOf("first", null, 1, FrameKind.COMPILED);
    for (int i = 0; i < 5000; i++) {
      frames.addressOf(i + "x".repeat(5000), null, 1, FrameKind.COMPILED);
    }
    long late = frames.addressOf("late", "file", 1, FrameKind.COMPILED);
    frames.writeNew(file);

    assertThat(frames.addressOf("first", null, 1, FrameKind.COMPILED)).isEqualTo(first);
    assertThat(read(file.toArray(), TABLE).symbolAt(late - TABLE.start()).name())
        .isEqualTo(NamedFrames.OVERFLOW);
  }

  @Test
  void aMissingPartOrANewerVersionIsToldAndNamesNothingWrongly() {
    frames.addressOf("lost", null, 1, FrameKind.COMPILED);
    frames.writeNew(new ByteSink());
    frames.addressOf("second", null, 1, FrameKind.COMPILED);
    frames.writeNew(file);
    byte[] records = file.toArray();

    assertThat(read(records, TABLE).frames(0)).isEmpty();
    records[VERSION_BYTE]++;
    assertThat(read(records, TABLE).frames(0)).isEmpty();
    assertThat(diagnostics.texts())
        .satisfiesExactly(
            text -> assertThat(text).contains("is missing"),
            text -> assertThat(text).contains("needs a newer footfall"));
  }
}
