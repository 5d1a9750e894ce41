package dev.footfall.internal.perfdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.tracepoint.TracePrinter;
import dev.footfall.testing.RawRecording;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RecordingLimitsTest {
  private final Diagnostics diagnostics = new Diagnostics();

  private PerfData read(byte[] content) {
    return PerfData.read(Bytes.of("test.data", content), diagnostics);
  }

  private static byte[] compressed(byte[] records, int times) throws IOException {
    ByteArrayOutputStream frame = new ByteArrayOutputStream();
    try (ZstdOutputStream zstd = new ZstdOutputStream(frame)) {
      for (int i = 0; i < times; i++) {
        zstd.write(records);
      }
    }
    return new RawRecording()
        .record(RecordType.COMPRESSED, 0, body -> body.bytes(frame.toByteArray()))
        .asFile();
  }

  @Test
  void aCompressionBombIsRefused() throws IOException {
    byte[] bomb = compressed(new byte[1 << 20], 64);
    assertThatThrownBy(() -> read(bomb))
        .isInstanceOf(FootfallException.class)
        .hasMessageContaining("expands more than 10,000 times");
  }

  @Test
  void copiesOfAStackThatNeverChangesAreNoBomb() throws IOException {
    RawRecording samples = new RawRecording();
    for (int time = 0; time < 200; time++) {
      samples.sample(1, time, 0x1000, new long[8000]);
    }
    assertThat(read(compressed(samples.records(), 1)).census().samples()).isEqualTo(200);
  }

  @Test
  void aFewCompressedBytesCannotFillTheHeapWithRecords() throws IOException {
    RawRecording names = new RawRecording();
    for (int i = 0; i < 100; i++) {
      names.comm(i, i, "name", false);
    }
    byte[] bomb = compressed(names.records(), 1000);
    assertThatThrownBy(() -> read(bomb)).hasMessageContaining("more records than it has bytes");
  }

  @Test
  void eventsPastTheLimitAreDamage() {
    RawRecording pipe = new RawRecording();
    for (int i = 0; i < 16_384; i++) {
      pipe.record(RecordType.ATTR, 0, body -> body.zeros(EventAttr.MINIMUM_SIZE));
    }
    assertThat(read(pipe.asPipe()).events()).hasSize(16_384);
    assertThat(diagnostics.texts()).singleElement().asString().contains("more than 16,384 events");
  }

  private static String print(String arguments, int fieldSize, byte[] raw) {
    String field = "field:u8 x; offset:0; size:" + fieldSize + "; signed:0;\n";
    return new TracePrinter(TracepointFormat.parse(field + "print fmt: " + arguments))
        .print(Bytes.of("raw", raw), _ -> null);
  }

  @Test
  void aLongChainOfOperatorsIsNotDeep() {
    assertThat(print("\"%d\", REC->x" + " + 1".repeat(9000), 1, new byte[] {7})).isEqualTo("9007");
  }

  @Test
  void flagsThatSeparateFlagsDoNotGrowExponentially() {
    String flags = "\"|\"";
    for (int depth = 0; depth < 60; depth++) {
      flags = "__print_flags(7, " + flags + ", {1, \"a\"}, {2, \"b\"}, {4, \"c\"})";
    }
    assertThat(print("\"%s\", " + flags, 1, new byte[] {7})).isEqualTo("x=7");
  }

  @Test
  void aLargeFieldThatIsPrintedAgainAndAgainIsCut() {
    String format = "\"" + "%s".repeat(3000) + "\"" + ", REC->x".repeat(3000);
    assertThat(print(format, 60_000, new byte[60_000])).hasSizeLessThan(1 << 20).endsWith("...");
  }

  @Test
  void theOldTableOfTypesNamesTracepoints() {
    AttrBuilder attr = new AttrBuilder(EventAttr.TYPE_TRACEPOINT, 42);
    RawRecording pipe =
        new RawRecording()
            .record(RecordType.EVENT_TYPE, 0, body -> body.u64(42).cString("sched:x").align(8))
            .record(RecordType.ATTR, 0, body -> body.bytes(attr.toArray()).u64(2));
    assertThat(read(pipe.asPipe()).events().getLast().name()).isEqualTo("sched:x");
  }
}
