package dev.footfall.internal.elf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.Symbol;
import dev.footfall.testing.RawElf;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/** Small files that would cost far more than their size. */
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ElfLimitsTest {
  private static final int ZSTD = 2;
  private static final byte[] ZEROS = new byte[16 << 20];

  private final Diagnostics diagnostics = new Diagnostics();

  private static ElfFile withZstdZeros(long claimedSize) {
    ByteSink stored = new ByteSink().u64(ZSTD).u64(claimedSize).u64(1).bytes(Zstd.compress(ZEROS));
    return RawElf.returning(1)
        .section(".debug_info", Section.PROGBITS, Section.COMPRESSED, stored)
        .build();
  }

  @Test
  void aSectionThatExpandsTooFarIsRefused() {
    for (long size : new long[] {ZEROS.length, 1L << 40, -1}) {
      assertThatThrownBy(() -> withZstdZeros(size).content(".debug_info"))
          .hasMessageContaining(".debug_info cannot be expanded", "100 times");
    }
  }

  @Test
  void aSectionIsExpandedNoFurtherThanItsHeaderSays() {
    assertThat(withZstdZeros(100).content(".debug_info").size()).isEqualTo(100);
  }

  @Test
  void miniDebugInfoThatExpandsTooFarCostsOnlyItsOwnNames() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream xz = new XZOutputStream(packed, new LZMA2Options(0))) {
      xz.write(ZEROS);
    }
    Binary binary =
        RawElf.returning(1)
            .function("kept")
            .section(".gnu_debugdata", new ByteSink().bytes(packed.toByteArray()))
            .open(diagnostics);

    assertThat(binary.functions()).extracting(Symbol::name).containsExactly("kept");
    assertThat(diagnostics.texts()).singleElement().asString().contains("100 times");
  }

  @Test
  void thousandsOfSectionsOverTheSameBytesAreDamage() {
    RawElf raw = new RawElf(new byte[1 << 20]);
    for (int i = 0; i < 10_000; i++) {
      raw.header(".note", Section.NOTE, 0, RawElf.CODE, 1 << 20);
    }
    ElfFile elf = raw.build();

    assertThat(elf.buildId()).isNull();
    assertThat(elf.damage()).contains("overlap");
  }

  @Test
  void namesThatAreAllTailsOfOneLongStringAreCutShort() {
    int count = 2000;
    String whole = "x".repeat(1 << 20);
    List<Symbol> functions =
        RawElf.returning(count)
            .functions(
                1, new ByteSink().u8(0).cString(whole), IntStream.rangeClosed(1, count).toArray())
            .open(diagnostics)
            .functions();

    assertThat(functions).hasSize(count);
    assertThat(functions.getFirst().name()).isEqualTo(whole);
    assertThat(functions.getLast().name()).hasSize(1024 + 3).endsWith("x...");
  }

  @Test
  void manySymbolsMayShareOneLongName() {
    String whole = "x".repeat(100_000);
    List<Symbol> functions =
        RawElf.returning(1000)
            .functions(
                1,
                new ByteSink().u8(0).cString(whole),
                IntStream.generate(() -> 1).limit(1000).toArray())
            .open(diagnostics)
            .functions();

    assertThat(functions).hasSize(1000).allMatch(function -> function.name().equals(whole));
  }

  @Test
  void aSearchOfDamagedSymbolsWarns() {
    Binary binary =
        RawElf.returning(1).functions(1, new ByteSink().cString("f"), 99).open(diagnostics);

    assertThat(binary.addressOf("_text")).isEqualTo(-1);
    assertThat(diagnostics.texts()).singleElement().asString().contains("symbols are lost");
  }
}
