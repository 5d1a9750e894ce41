package dev.footfall.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LinesTest {
  @Test
  void everyWayToSaveATextGivesTheSameLines() {
    for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      for (String lineEnd : List.of("\n", "\r\n", "\r")) {
        String text = "\ufeffone \n\n \t\n  twö\nlast".replace("\n", lineEnd);
        Lines lines = new Lines(Bytes.of("t", text.getBytes(charset)));
        List<String> seen = new ArrayList<>();
        while (lines.next()) {
          seen.add(lines.place() + lines.text() + lines.followsBlank() + lines.terminated());
        }
        assertThat(seen)
            .containsExactly(
                "t: line 1onefalsetrue", "t: line 4  twötruetrue", "t: line 5lastfalsefalse");
      }
    }
  }

  @Property(seed = "1", tries = 200)
  void readsBackAnyUnsignedNumber(@ForAll long value) {
    Lines line = line("0x%x\t%X %s  a b".formatted(value, value, Long.toUnsignedString(value)));
    assertThat(List.of(line.hex(), line.hex(), line.decimal())).containsOnly(value);
    assertThat(line.rest()).isEqualTo("a b");
    assertThat(line.failed()).isFalse();
  }

  @Test
  void aMissingOrOverlongNumberFailsTheLine() {
    for (String text : List.of("x", "18446744073709551616", "99999999999999999999999")) {
      Lines line = line(text);
      line.decimal();
      assertThat(line.failed()).as(text).isTrue();
    }
  }

  private static Lines line(String text) {
    Lines lines = new Lines(Bytes.of("t", text.getBytes(UTF_8)));
    assertThat(lines.next()).isTrue();
    return lines;
  }
}
