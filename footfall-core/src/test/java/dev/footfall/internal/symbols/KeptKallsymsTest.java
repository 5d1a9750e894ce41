package dev.footfall.internal.symbols;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.Bytes;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeptKallsymsTest {
  private static final long TEXT = 0xffffffff81000000L;
  private static final long BIAS = 0x2000000;
  private static final RecordedKernel KERNEL =
      new RecordedKernel("ab", null, "_text", TEXT + BIAS, null);

  /** Modules lie above the kernel on x86, and below it on AArch64. */
  @ParameterizedTest
  @ValueSource(longs = {TEXT + (1 << 30), TEXT - (1 << 30)})
  void namesTheKernelProperAsTheWholeListDoes(long modules) {
    Random random = new Random(1);
    StringBuilder text = new StringBuilder("0000000000000000 A per_cpu\n".repeat(400));
    text.append("%x T _text\n".formatted(TEXT));
    long last = TEXT;
    for (int i = 0; i < 5000; i++) {
      last += 16L * random.nextInt(4);
      text.append(
          "%x %c f%s%d\n".formatted(last, "TtD".charAt(i % 3), "_".repeat(random.nextInt(60)), i));
    }
    for (int i = 500; i > 0; i--) {
      text.append("%x t g%d\t[module]\n".formatted(modules + 16L * i, i));
    }
    Bytes bytes = Bytes.of("list", text.toString().getBytes(UTF_8));
    Kallsyms whole = new Kallsyms(bytes, "");
    KeptKallsyms kept = KeptKallsyms.of(bytes, KERNEL);
    for (long address = TEXT - 16; address < last; address += 8) {
      Kallsyms.Entry entry = whole.functionAt(address);
      assertThat(kept.functionAt(address + BIAS))
          .isEqualTo(entry == null || entry.module() != null ? null : entry.symbol().movedBy(BIAS));
    }
    assertThat(kept.functionAt(modules + 32 + BIAS)).isNull();
    assertThat(kept.functionAt(last + (1 << 24) + BIAS)).isNull();
  }

  @Test
  void aCopyWithoutAddressesIsNotUsed() {
    assertThat(
            KeptKallsyms.of(Bytes.of("list", "0000000000000000 T _text\n".getBytes(UTF_8)), KERNEL))
        .isNull();
    assertThat(KeptKallsyms.of(Bytes.EMPTY, KERNEL)).isNull();
  }
}
