package dev.footfall.internal.runtime.go;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The timeout is for work that grows with the square of the table. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GoLimitsTest {
  private static final int HEADER_SIZE = 72;
  private static final int FUNCTIONS = 200_000;
  private static final int RUNS = 1 << 20;
  private static final int SIZE = 16;

  /** All functions have one entry, whose frame sizes are a great many runs of no length. */
  private static PcTables tables(long longestText) {
    ByteSink table = new ByteSink().u32(0xfffffff1).u16(0).u8(1).u8(Long.BYTES);
    table.u64(FUNCTIONS).zeros(16).u64(HEADER_SIZE).u64(HEADER_SIZE).u64(HEADER_SIZE);
    table.u64(HEADER_SIZE).u64(HEADER_SIZE + 2 + 2 * RUNS).u8(0);
    for (int run = 0; run < RUNS; run++) {
      table.u8(2).u8(run == 0 ? SIZE : 0);
    }
    table.u8(0);
    for (long function = 0; function <= FUNCTIONS; function++) {
      table.u32(function * SIZE).u32(8 * (FUNCTIONS + 1));
    }
    table.zeros(16).u32(/* frame sizes */ 1).zeros(24);
    return new PcTables(Bytes.of("table", table.toArray()), 0, longestText);
  }

  @Test
  void functionsThatShareALongTableEachReadLittleOfIt() {
    PcTables tables = tables(FUNCTIONS * SIZE);
    long total = 0;
    for (int i = 0; i < tables.count; i++) {
      total += tables.function(i).size();
    }
    assertThat(total).isEqualTo(FUNCTIONS * SIZE);
  }

  @Test
  void aFunctionCannotReachBeyondTheFile() {
    assertThatThrownBy(() -> tables(SIZE).function(1)).hasMessageContaining("outside the file");
  }
}
