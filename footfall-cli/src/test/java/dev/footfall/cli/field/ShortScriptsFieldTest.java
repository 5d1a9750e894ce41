package dev.footfall.cli.field;

import dev.footfall.cli.field.Program.Bounds;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Scripts that are over within a tenth of a second. This wants an idle machine. */
@Timeout(300)
@EnabledIfSystemProperty(named = "footfall.field", matches = ".*(\\.\\*|short).*")
class ShortScriptsFieldTest {
  private static final Path FOOTFALL = Project.root().resolve("footfall");
  private static final int RUNS = 6;

  @TempDir Path directory;

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "python313/bin/python3, brief.py, py::round_trip",
    "node24/bin/node, brief.js, JS:fibonacci"
  })
  void haveTheirNamesAsCommandsAndAsChildren(String runtime, String script, String function)
      throws IOException {
    Tools.assumeRecording();
    List<Path> command = List.of(Tools.installed(runtime), Project.fixture("field/" + script));
    Bounds bounds = Bounds.of(function, 20, 5);

    List<String> launched = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      launched.addAll(stacksOf(command));
    }
    new Reading(launched, "").check(script + " launched", bounds);

    String loop = "for run in $(seq " + 3 * RUNS + "); do \"$@\"; done";
    new Reading(stacksOf("sh", "-c", loop, "sh", command), "")
        .check(script + " as children", bounds);
  }

  private List<String> stacksOf(Object... command) throws IOException {
    Path folded = directory.resolve("profile.folded");
    Run.output(directory, FOOTFALL, "profile", "-o", folded, "--", List.of(command));
    return Files.readAllLines(folded);
  }
}
