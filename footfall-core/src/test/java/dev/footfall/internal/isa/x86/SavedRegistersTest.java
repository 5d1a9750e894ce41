package dev.footfall.internal.isa.x86;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavedRegistersTest {
  @ParameterizedTest
  @CsvSource({"2688, 1088, 1152, 1664", "2440, 832, 896, 1408"})
  void findsAvx512StateInIntelsAndAmdsLayouts(int size, int masks, int upper, int high) {
    long[] offsets = new long[size / Long.BYTES];
    Arrays.setAll(offsets, word -> 8L * word);
    offsets[SavedRegisters.COMPONENTS_IN_USE] = 0b1110_0111;
    Cpu cpu = new Cpu();

    new SavedRegisters(new long[SavedRegisters.GENERAL_WORDS], offsets).restore(cpu);

    assertThat(cpu.masks[3]).isEqualTo(masks + 24);
    assertThat(cpu.vectors.values[1].words)
        .containsExactly(176, 184, 592, 600, upper + 32, upper + 40, upper + 48, upper + 56);
    assertThat(cpu.vectors.values[31].words[7]).isEqualTo(high + 1016);
  }
}
