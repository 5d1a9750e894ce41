package dev.footfall.internal.analysis.pgo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.pgo.context.RepeatedCalls;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.PseudoProbes;
import dev.footfall.internal.model.branches.ContextCounts;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ContextCountsTest {
  private static final long GUID = 0x1234;
  private static final PseudoProbes.Symbols NAMESAKES =
      new PseudoProbes.Symbols() {
        @Override
        public long address(long guid, int namesakes) {
          return 0x1000 + 0x100L * namesakes;
        }

        @Override
        public boolean wants(String function, long address) {
          return true;
        }
      };

  @Test
  void mergingIsAssociativeAndCommutative() {
    Random random = new Random(19);
    for (int round = 0; round < 50; round++) {
      ContextCounts a = randomCounts(random);
      ContextCounts b = randomCounts(random);
      ContextCounts c = randomCounts(random);
      Map<String, Long> expected = spelled(a);
      spelled(b).forEach((key, count) -> expected.merge(key, count, Long::sum));
      spelled(c).forEach((key, count) -> expected.merge(key, count, Long::sum));

      assertThat(spelled(sum(sum(a, b), c))).isEqualTo(expected);
      assertThat(spelled(sum(c, sum(b, a)))).isEqualTo(expected);
    }
  }

  @Test
  void aRecursionOfAnyDepthIsOneContext() {
    assertThat(RepeatedCalls.shorten(new long[] {1, 2, 2, 2, 3, 2, 3, 4}, -1, -1))
        .containsExactly(1, 2, 3, 4);
    assertThat(RepeatedCalls.shorten(new long[] {1, 2, 2, 3, 2, 3, 4}, 1, -1))
        .containsExactly(1, 2, 3, 2, 3, 4);
    assertThat(RepeatedCalls.shorten(new long[] {1, 2, 2, 3}, 0, 3)).containsExactly(2, 2, 3);
  }

  @Test
  void theProbesOfNamesakesLieInEachOfThem() {
    ByteSink section = new ByteSink();
    tree(section, 0);
    tree(section, 0);
    PseudoProbes probes = read(section.toArray());

    assertThat(probes.get(0).address()).isEqualTo(0x1008);
    assertThat(probes.get(1).address()).isEqualTo(0x1108);
  }

  @Test
  void damagedProbesAreOurOwnError() {
    ByteSink deep = new ByteSink();
    for (int depth = 0; depth < 100_000; depth++) {
      tree(deep, 1).uleb128(2);
    }
    assertThatThrownBy(() -> read(deep.toArray()))
        .isInstanceOf(FootfallException.class)
        .hasMessageContaining("500 deep");

    byte[] whole = tree(new ByteSink(), 0).toArray();
    for (int size = 1; size < whole.length; size++) {
      byte[] cut = Arrays.copyOf(whole, size);
      assertThatThrownBy(() -> read(cut)).isInstanceOf(FootfallException.class);
    }
  }

  /** One block probe, 8 bytes on. */
  private static ByteSink tree(ByteSink out, int callees) {
    return out.u64(GUID).uleb128(1).uleb128(callees).uleb128(1).u8(0x80).sleb128(8);
  }

  private static PseudoProbes read(byte[] section) {
    ByteSink descriptors =
        new ByteSink().u64(GUID).u64(7).uleb128(1).bytes("f".getBytes(StandardCharsets.UTF_8));
    return new PseudoProbes(
        Bytes.of("probes", section), Bytes.of("descriptors", descriptors.toArray()), NAMESAKES);
  }

  private static ContextCounts randomCounts(Random random) {
    ContextCounts counts = new ContextCounts();
    for (int i = random.nextInt(60); i > 0; i--) {
      int context = counts.context(random.longs(random.nextInt(4), 10, 13).toArray());
      counts.addRange(context, random.nextInt(3), random.nextInt(3), 1 + random.nextInt(9));
      counts.addBranch(context, random.nextInt(3), random.nextInt(3), 1 + random.nextInt(9));
    }
    return counts;
  }

  private static ContextCounts sum(ContextCounts a, ContextCounts b) {
    ContextCounts sum = new ContextCounts();
    sum.addAll(a);
    sum.addAll(b);
    return sum;
  }

  private static Map<String, Long> spelled(ContextCounts counts) {
    Map<String, Long> all = new TreeMap<>();
    counts.forEach((context, ranges, branches) -> {
      String calls = Arrays.toString(counts.calls(context, Integer.MAX_VALUE));
      ranges.forEach(r -> all.put(calls + r.first() + "-" + r.second(), r.count()));
      branches.forEach(b -> all.put(calls + b.first() + "->" + b.second(), b.count()));
    });
    return all;
  }
}
