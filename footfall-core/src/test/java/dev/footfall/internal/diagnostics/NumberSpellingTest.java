package dev.footfall.internal.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NumberSpellingTest {
  @Test
  void agreesWithTheJdksFormatter() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      long any = random.nextLong() >> random.nextInt(Long.SIZE);
      // Round wholes give many ties.
      long whole = i % 2 == 0 ? 800L << random.nextInt(4) : 20_000;
      long part = i % 3 == 0 ? any : random.nextLong(whole);
      long time = i % 2 == 0 ? any : random.nextLong(1_000_000) * 500_000;
      assertThat(Text.grouped(any)).isEqualTo(String.format(Locale.ROOT, "%,d", any));
      assertThat(Text.percent(part, whole))
          .isEqualTo(String.format(Locale.ROOT, "%.2f%%", 100.0 * part / whole));
      assertThat(Text.seconds(time)).isEqualTo(String.format(Locale.ROOT, "%,.3f s", time / 1e9));
    }
  }
}
