package dev.footfall.internal.runtime.hotspot.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.util.List;
import org.junit.jupiter.api.Test;

class JournalLimitsTest {
  private static List<String> warningsOfFunctionsThatShare(int textLength) {
    ByteSink journal = new ByteSink().sleb128(Entry.TEXT).sleb128(textLength);
    journal.bytes("x".repeat(textLength).getBytes(UTF_8));
    for (int i = 0; i < 100_000; i++) {
      journal.sleb128(Entry.FUNCTION).sleb128(3).zeros(3);
    }
    Diagnostics diagnostics = new Diagnostics();
    JournalReader.read(Bytes.of("journal", journal.toArray()), diagnostics);
    return diagnostics.texts();
  }

  @Test
  void manyFunctionsCannotEachCopyOneLongText() {
    assertThat(warningsOfFunctionsThatShare(60)).isEmpty();
    assertThat(warningsOfFunctionsThatShare(1 << 20))
        .singleElement()
        .asString()
        .contains("its names come to more than 32 times its size");
  }
}
