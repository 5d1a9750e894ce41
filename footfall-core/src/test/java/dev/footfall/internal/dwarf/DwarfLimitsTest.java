package dev.footfall.internal.dwarf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.testing.RawElf;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Small files that would cost far more than their size. Each keeps its symbol's name. */
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DwarfLimitsTest {
  private static final int CODE_SIZE = 16;
  private static final int COMPILE_UNIT = 0x11;

  // The codes of the abbreviations.
  private static final int UNIT = 1;
  private static final int FUNCTION = 2;
  private static final int CALL = 3;
  private static final int CALL_WITH_RANGES = 4;
  private static final int OWN = 5;

  private final Diagnostics diagnostics = new Diagnostics();
  private final RawElf elf = RawElf.returning(CODE_SIZE).function("f");
  private final ByteSink abbreviations = new ByteSink();

  DwarfLimitsTest() {
    withCode(abbreviations.u8(UNIT).u8(COMPILE_UNIT).u8(1));
    abbreviations.u8(Attribute.STMT_LIST).u8(Form.DATA4).zeros(2);
    withCode(abbreviations.u8(FUNCTION).u8(Tag.SUBPROGRAM).u8(1)).zeros(2);
    withCode(abbreviations.u8(CALL).u8(Tag.INLINED_SUBROUTINE).u8(1));
    abbreviations.u8(Attribute.NAME).u8(Form.STRING).zeros(2);
    abbreviations.u8(CALL_WITH_RANGES).u8(Tag.INLINED_SUBROUTINE).u8(0);
    abbreviations.u8(Attribute.RANGES).u8(Form.DATA1).zeros(2);
  }

  @Test
  void deepInliningIsReadUpToALimit() {
    ByteSink entries = new ByteSink();
    for (int depth = 0; depth < 100_000; depth++) {
      covering(entries.u8(CALL)).cString("g");
    }
    assertThat(framesWith(entries)).hasSizeBetween(1000, 1024);
    assertToldOf("nest more than 1024");
  }

  @Test
  void manyOverlappingCallsAreIndexedQuickly() {
    ByteSink entries = new ByteSink();
    for (int i = 0; i < 200_000; i++) {
      covering(entries.u8(CALL)).cString("g" + i).u8(0);
    }
    assertThat(framesWith(entries).getFirst().function()).isEqualTo("g199999");
  }

  @Test
  void manyEntriesCannotShareOneLongRangeList() {
    ByteSink list = new ByteSink();
    ByteSink entries = new ByteSink();
    for (int i = 0; i < 30_000; i++) {
      list.u64(0).u64(1);
      entries.u8(CALL_WITH_RANGES).u8(0);
    }
    elf.section(".debug_ranges", list.zeros(16));
    framesWith(entries);
    assertToldOf("overlap many times");
  }

  @Test
  void anEntryCannotHaveEndlessValuesOfNoSize() {
    abbreviations.u8(OWN).u8(Tag.INLINED_SUBROUTINE).u8(0);
    ByteSink entries = new ByteSink();
    for (int i = 0; i < 200_000; i++) {
      abbreviations.u8(Attribute.DECLARATION).u8(Form.FLAG_PRESENT);
      entries.u8(OWN);
    }
    abbreviations.zeros(2);
    framesWith(entries);
    assertToldOf("more than 256 attributes");
  }

  @Test
  void unitsThatShareALineProgramReadItOnce() {
    ByteSink info = new ByteSink();
    for (int i = 0; i < 1000; i++) {
      info.bytes(unit(new ByteSink()));
    }
    List<Unit> units = open(info).dwarf().units();

    assertThat(units).hasSize(1000);
    assertThat(units.getLast().lines()).isSameAs(units.getFirst().lines());
  }

  private static ByteSink withCode(ByteSink abbreviation) {
    return abbreviation.u8(Attribute.LOW_PC).u8(Form.ADDR).u8(Attribute.HIGH_PC).u8(Form.DATA1);
  }

  private static ByteSink covering(ByteSink entry) {
    return entry.u64(RawElf.CODE).u8(CODE_SIZE);
  }

  /** A DWARF 4 unit with one function, which has these entries. */
  private static ByteSink unit(ByteSink entries) {
    ByteSink body = new ByteSink().u16(4).u32(0).u8(Long.BYTES);
    covering(covering(body.u8(UNIT)).u32(0).u8(FUNCTION)).bytes(entries);
    return new ByteSink().u32(body.size()).bytes(body);
  }

  private Binary open(ByteSink info) {
    ByteSink noLines = new ByteSink().u32(13).u16(2).u32(7).u8(1).u8(1).u8(0).u8(1).u8(1).zeros(2);
    return elf.section(".debug_info", info)
        .section(".debug_abbrev", abbreviations)
        .section(".debug_line", noLines)
        .open(diagnostics);
  }

  private List<SourceFrame> framesWith(ByteSink entries) {
    List<SourceFrame> frames = open(unit(entries)).frames(RawElf.CODE);
    assertThat(frames.getLast().function()).isEqualTo("f");
    return frames;
  }

  private void assertToldOf(String problem) {
    assertThat(diagnostics.texts()).singleElement().asString().contains(problem);
  }
}
