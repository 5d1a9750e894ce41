package dev.footfall.internal.analysis.code;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceFileTest {
  @Test
  void linesEndAsTheJdkHasThem(@TempDir Path directory) throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 20; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(40_000, 0, 4).forEach(i -> text.append("\r\nxé".charAt(i)));
      SourceFile file = SourceFile.at(Files.writeString(directory.resolve(round + ".c"), text));
      List<String> lines = text.toString().lines().toList();
      for (int i = 0; i < lines.size(); i++) {
        assertThat(file.line(i + 1)).isEqualTo(lines.get(i));
      }
      assertThat(file.line(0)).isNull();
      assertThat(file.line(lines.size() + 1)).isNull();
    }
  }
}
