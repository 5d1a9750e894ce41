package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManPagesTest {
  @TempDir Path directory;

  @Test
  void groffSetsEveryCommandsPageWithAllItsOptionsAndExamples() throws IOException {
    ManPages.main(new String[] {directory.toString(), "2000-01-01"});

    assertThat(typeset("footfall")).contains(Commands.NAMES);
    for (Vocabulary command : Vocabulary.ofAllCommands()) {
      if (command.path().isEmpty() || command.path().equals("/help")) {
        continue;
      }
      String page = typeset("footfall" + command.path().replace('/', '-'));
      command.flags().forEach(flag -> assertThat(page).contains(flag.names()));
      String help = Footfall.output("help", List.of(command.path().substring(1).split("/", -1)));
      help.substring(help.indexOf("\nExamples:\n"))
          .lines()
          .skip(2)
          .forEach(example -> assertThat(page).contains(example.strip()));
    }
  }

  private String typeset(String name) {
    Run run =
        Run.attempt(
            directory, Tools.require("groff"), "-man", "-ww", "-Tutf8", "-P-cbou", name + ".1");
    assertThat(run.err()).as(name).isEmpty();
    return run.out();
  }
}
