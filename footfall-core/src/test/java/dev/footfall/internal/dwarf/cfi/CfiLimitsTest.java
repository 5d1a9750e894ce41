package dev.footfall.internal.dwarf.cfi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class CfiLimitsTest {
  private static final long START = 0x1000;
  private static final byte ADVANCE_BY_ONE = 0x41;

  private final Diagnostics diagnostics = new Diagnostics();

  /** A CIE that ends in some no-ops, and an FDE that has some rows. */
  private FrameTable table(int noOps, int rows) {
    ByteSink cie = new ByteSink().u32(-1).u8(1).cString("").u8(1).sleb128(-8).u8(16).zeros(noOps);
    byte[] instructions = new byte[rows - 1];
    Arrays.fill(instructions, ADVANCE_BY_ONE);
    ByteSink fde = new ByteSink().u32(0).u64(START).u64(rows).bytes(instructions);
    byte[] section = new ByteSink().u32(cie.size()).bytes(cie).u32(fde.size()).bytes(fde).toArray();
    return FrameTable.ofDebugFrame(
        new PlacedBytes(Bytes.of("cfi", section), 0, Long.BYTES), diagnostics);
  }

  @Test
  void aHugeCieIsDamage() {
    assertThat(table(2000, 1).find(START)).isNull();
    assertThat(diagnostics.texts()).singleElement().asString().contains("more than 1024 bytes");
  }

  @Test
  void rowsAreMadeUpToALimit() {
    assertThat(CfaProgram.rows(table(0, 100_000).find(START))).hasSize(100_000);
    assertThatThrownBy(() -> CfaProgram.rows(table(0, 200_000).find(START)))
        .hasMessageContaining("too many rows");
  }
}
