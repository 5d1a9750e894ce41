package dev.footfall.internal.perfdata.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.perfdata.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PlainBranchesTest {
  private static final String PADDING = "\n".repeat(80);

  @Property(seed = "5", tries = 200)
  void readsAddressesOfEveryWidthInAnyOrder(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder line = new StringBuilder();
    List<Long> expected = new ArrayList<>();
    long to = 0;
    for (int i = 0; i < 32; i++) {
      long from = next(random, to);
      to = next(random, from);
      boolean mispredicted = random.nextBoolean();
      line.append(
          "0x%x/0x%x/%s%s  "
              .formatted(from, to, mispredicted ? "M" : "P", "/-".repeat(random.nextInt(9))));
      expected.addAll(List.of(from, to, mispredicted ? Sample.MISPREDICTED : 0));
    }
    ScriptSample sample = new ScriptSample();

    assertThat(read(line.toString(), sample)).isEqualTo(line.length());
    assertThat(Arrays.stream(sample.branches(), 0, sample.branchCount() * Sample.BRANCH_WORDS))
        .containsExactlyElementsOf(expected);
  }

  @Test
  void stopsBeforeAnAddressWithAnyOtherCharacter() {
    String good = "0x56107e3cf899/0x56107e3cf880/P/-/-/0 ";
    for (char stray = 0; stray < 256; stray++) {
      for (int at = 2; at < 14 && "0123456789abcdef".indexOf(stray) < 0; at++) {
        String bad = good.substring(0, at) + stray + good.substring(at + 1);
        assertThat(read(good + bad, new ScriptSample())).as(bad).isEqualTo(good.length());
      }
    }
  }

  @Test
  void readsMoreDistinctBranchesThanItRemembers() {
    StringBuilder line = new StringBuilder();
    long[] expected = new long[100_000 * Sample.BRANCH_WORDS];
    for (int at = 0; at < expected.length; at += Sample.BRANCH_WORDS) {
      expected[at] = 0x400000L + at % 200_001;
      expected[at + 1] = 0x500000;
      line.append("0x")
          .append(Long.toHexString(expected[at]))
          .append("/0x500000/P/-/-/")
          .append(at % 97)
          .append(' ');
    }
    ScriptSample sample = new ScriptSample();

    assertThat(read(line.toString(), sample)).isEqualTo(line.length());
    assertThat(Arrays.copyOf(sample.branches(), expected.length)).isEqualTo(expected);
  }

  /** Half of the time, near the last address. */
  private static long next(Random random, long last) {
    long bits = random.nextLong() >>> random.nextInt(Long.SIZE);
    return random.nextBoolean() ? bits : last ^ (int) (bits & 0xffffff);
  }

  private static int read(String line, ScriptSample sample) {
    return new PlainBranches().read((line + PADDING).getBytes(ISO_8859_1), 0, sample);
  }
}
