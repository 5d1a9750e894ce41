package dev.footfall.internal.jitdump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.runtime.known.Runtimes;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Dumps that more than one writer has had a hand in. */
class SharedDumpTest {
  private static final long UPTIME = 5_000_000_000_000L;
  private static final int HEADER = 40;
  private static final int V8 = 0xdeadbeef;

  /** An unwind record of 48 bytes, and a load of 80. */
  private static final int FUNCTION = 128;

  private static final byte[] WHOLE = functions(6);
  private static final List<String> NAMES = IntStream.range(0, 6).mapToObj(i -> "f" + i).toList();

  private Diagnostics diagnostics = new Diagnostics();

  @Test
  void aBufferThatAForkedChildFlushesAgainChangesNothing() {
    int fork = HEADER + 4 * FUNCTION;
    for (int flushed = 0; flushed < fork - FUNCTION; flushed += flushed == 0 ? HEADER + 1 : 1) {
      if ((flushed - HEADER) % FUNCTION % 48 == 0 && flushed > 0) {
        continue; // whole records alone cannot be told from code that is announced again
      }
      assertThat(namesIn(part(0, fork), part(flushed, WHOLE.length)))
          .as("from %d", flushed)
          .isEqualTo(NAMES);
      assertThat(diagnostics.messages()).as("from %d", flushed).isEmpty();
    }
  }

  @Test
  void aStrayPieceAnywhereCostsAtMostTheRecordThatItTears() {
    Random random = new Random(15);
    for (int at = HEADER + FUNCTION; at <= WHOLE.length; at++) {
      // A shorter one only pushes out the tail of a record, which looks like a repeated buffer.
      byte[] stray = new byte[80 + random.nextInt(200)];
      if (at % 2 == 0) {
        random.nextBytes(stray);
      }
      List<String> names = namesIn(part(0, at), stray, part(at, WHOLE.length));

      int torn = (at - HEADER) % FUNCTION > 48 ? (at - HEADER) / FUNCTION : -1;
      assertThat(names)
          .as("at %d", at)
          .hasSizeLessThanOrEqualTo(NAMES.size())
          .containsAll(NAMES.stream().filter(name -> !name.equals("f" + torn)).toList());
      assertThat(diagnostics.messages()).as("at %d", at).isNotEmpty();
    }
  }

  @Test
  void aStrayPieceThatLooksLikeARecordDoesNotDateTheDump() {
    byte[] stray = new ByteSink().u32(432).u32(76).u64(1).zeros(60).toArray();

    assertThat(read(WHOLE, stray).lastTime()).isEqualTo(UPTIME + 5);
    assertThat(diagnostics.texts()).singleElement().asString().contains("76 stray bytes");
  }

  @Test
  void twoEnginesTakeTurnsEachWithItsOwnHabits() {
    RawDump dump =
        RawDump.perf(V8, 0)
            .record(2, UPTIME, 0x1000L, 1L, 0x1044L, 1, 0, "a.js")
            .fields(RawDump.perf(0, 0).toArray())
            .record(2, UPTIME + 1, 0x2000L, 1L, 0x2004L, 2, 0, "b.wat")
            .load(UPTIME + 2, "JS:*f a.js:1:1", 0x1000, 8, 1)
            .load(UPTIME + 3, "wasm[0]::g", 0x2000, 8, 1);

    assertThat(JitDumpTest.describe(dump.history(diagnostics).liveAt(Long.MAX_VALUE)))
        .containsExactly("1000 8/8 JS:*f a.js:1:1 4=a.js:1", "2000 8/8 wasm[0]::g 4=b.wat:2");
    assertThat(diagnostics.messages()).isEmpty();
  }

  private static byte[] functions(int count) {
    RawDump dump = RawDump.perf(0, 0);
    for (int i = 0; i < count; i++) {
      dump.record(4, UPTIME + i, 8L, 0L, 8L, 0x0102030405060708L + ((long) i << 56));
      dump.load(UPTIME + i, "f" + i, 0x1000 + 0x100L * i, 21, i);
    }
    return dump.toArray();
  }

  private static byte[] part(int from, int to) {
    return Arrays.copyOfRange(WHOLE, from, to);
  }

  private JitDump read(byte[]... parts) {
    ByteSink file = new ByteSink();
    Arrays.stream(parts).forEach(file::bytes);
    diagnostics = new Diagnostics();
    return JitDump.read(Bytes.of("d", file.toArray()), diagnostics);
  }

  private List<String> namesIn(byte[]... parts) {
    return Runtimes.historyOf(read(parts), diagnostics).events().stream()
        .map(event -> event.function().name())
        .toList();
  }
}
