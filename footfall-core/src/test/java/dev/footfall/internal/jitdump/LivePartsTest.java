package dev.footfall.internal.jitdump;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LivePartsTest {
  private static final int FUNCTIONS = 2000;

  @Test
  void theLivePartsAtAnyByteAndTheRestOfTheFileHaveTheSameCodeAsTheWhole() {
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      boolean isMap = seed % 2 == 0;
      byte[] whole = make(isMap, random);
      int seam = whole.length - random.nextInt(whole.length / 50);
      LiveParts live = new LiveParts(isMap);
      for (int at = 0, next; at < seam; at = next) {
        next = Math.min(seam, at + random.nextInt(300));
        live.follow(Arrays.copyOfRange(whole, at, next));
      }

      ByteSink shorter = new ByteSink();
      live.parts()
          .forEach(
              part -> shorter.bytes(whole, (int) part.start(), (int) (part.end() - part.start())));
      shorter.bytes(whole, seam, whole.length - seam);

      assertThat(shorter.size()).isLessThan(whole.length / 5);
      assertThat(codeIn(shorter.toArray(), isMap)).isNotEmpty().isEqualTo(codeIn(whole, isMap));
    }
  }

  private static byte[] make(boolean isMap, Random random) {
    ByteSink out = new ByteSink();
    if (!isMap) {
      out.u32(PerfLayout.MAGIC)
          .u32(1)
          .u32(PerfLayout.HEADER_SIZE)
          .u32(62)
          .u32(0)
          .u32(7)
          .u64(1)
          .u64(0);
    }
    for (int i = 0; i < FUNCTIONS; i++) {
      long address = 0x10000L + random.nextInt(4000);
      int size = 1 + random.nextInt(60);
      if (isMap) {
        out.bytes("%x %x f%d\n".formatted(address, size, i).getBytes(UTF_8));
      } else {
        RecordFrame frame = RecordFrame.begin(out, PerfLayout.LOAD, 10 + i);
        out.u32(7).u32(7).u64(address).u64(address).u64(size).u64(i).cString("f" + i).zeros(size);
        frame.end();
      }
    }
    return out.toArray();
  }

  private static List<String> codeIn(byte[] file, boolean isMap) {
    Diagnostics diagnostics = new Diagnostics();
    JitDump dump = JitDump.read(Bytes.of(isMap ? "perf-7.map" : "jit-7.dump", file), diagnostics);
    assertThat(diagnostics.texts()).isEmpty();
    return CodeHistory.of(dump, List.of(), diagnostics).liveAt(Long.MAX_VALUE).all().stream()
        .map(placed -> placed.address() + placed.function().name())
        .toList();
  }
}
