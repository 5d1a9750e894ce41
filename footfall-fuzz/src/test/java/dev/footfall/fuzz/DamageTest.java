package dev.footfall.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamageTest {
  @Test
  void damagedCopiesOfEachKindGiveAResultOrOneLine(@TempDir Path scratch) throws IOException {
    List.of("gcc", "objcopy").forEach(Tools::require);
    ByteArrayOutputStream table = new ByteArrayOutputStream();

    boolean clean =
        Robustness.run(
            Project.root(),
            List.of("damage", "--quick", "--copies", "6", "--directory", scratch.toString()),
            new PrintStream(table, true, UTF_8));

    assertThat(clean).as(table.toString(UTF_8)).isTrue();
    assertThat(table.toString(UTF_8)).contains(Targets.names());
  }
}
