package dev.footfall.internal.dwarf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import org.junit.jupiter.api.Test;

class AbbreviationsTest {
  @Test
  void aRepeatedCodeCannotChangeEntriesThatWereAlreadyRead() {
    ByteSink table = new ByteSink();
    table.u8(1).u8(Tag.SUBPROGRAM).zeros(3);
    table.u8(1).u8(Tag.NAMESPACE).zeros(3);
    table.u8(2).u8(Tag.MODULE).zeros(3);
    Abbreviations abbreviations =
        new Abbreviations(
            Bytes.of("table", table.toArray()),
            0,
            new AbbreviationPool(new Encoding(5, 8, 4), table.size()));

    assertThatThrownBy(() -> abbreviations.get(2)).hasMessageContaining("1 is defined twice");
    assertThat(abbreviations.get(1).tag).isEqualTo(Tag.SUBPROGRAM);
  }
}
