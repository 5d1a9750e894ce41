package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class HelpTest {
  private static final String BASH_OFFERS =
      """
      source ./completion; read -ra COMP_WORDS <<< "$1"; [[ $1 != *' ' ]] || COMP_WORDS+=('')
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _footfall; printf '%s\\n' "${COMPREPLY[@]}"
      """;

  /** zsh completes only on a terminal, so this types the line and a tab into one. */
  private static final String ZSH_OFFERS =
      """
      zmodload zsh/zpty; zpty shell zsh -fi
      zpty -w shell 'autoload compinit; compinit -uD; source ./completion; footfall() { print -l $@ DO""NE }'
      zpty -w shell "$1"$'\\t'; zpty -r shell shown '*DONE*'; zpty -d shell
      print -r -- "${shown//$'\\r'}"
      """;

  @TempDir Path directory;

  static List<String> commands() {
    return Vocabulary.ofAllCommands().stream()
        .map(command -> command.path().replace('/', ' ').strip())
        .filter(name -> !name.isEmpty() && !name.equals("help"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void everyCommandsHelpHasExamples(String command) {
    String help = Footfall.output("help", List.of(command.split(" ", -1)));
    assertThat(help).contains("\nExamples:\n");
    assertThat(help.substring(help.indexOf("\nExamples:\n"))).contains("footfall " + command);
  }

  @ParameterizedTest
  @CsvSource({
    "reprot, report",
    "anotate, annotate",
    "archive, pack",
    "help scirpt, script",
    "jit lsit, list",
    "report --fromat=top, --format",
    "report --symbol, --symbol-dir",
    "report --format fodled, folded",
    "completion bsah, bash"
  })
  void aMistakeBringsASuggestion(String typed, String meant) {
    Run run = Footfall.attempt(List.of(typed.split(" ", -1)));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).hasLineCount(1).contains("did you mean").contains("'" + meant + "'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "trace --raw code | --raw: 'code' is not FILE@ADDRESS",
        "pgo --compress-recursion -5 | --compress-recursion: must be at least -1, not -5"
      })
  void aValueThatItsOptionRefusesIsAWrongUsage(String typed, String reason) {
    Run run = Footfall.attempt(List.of(typed.split(" ", -1)));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).startsWith("footfall: error: " + reason + "; see ");
  }

  @Test
  void nonsenseBringsNoSuggestion() {
    assertThat(Footfall.attempt("xyzzy").err()).contains("footfall help").doesNotContain("mean");
  }

  @ParameterizedTest
  @EnumSource
  void eachShellCompletesCommandsOptionsAndValues(Shell shell) throws IOException {
    Files.writeString(directory.resolve("completion"), Footfall.output("completion", shell));
    assertThat(offers(shell, "footfall scr")).contains("script");
    assertThat(offers(shell, "footfall jit con")).contains("convert");
    assertThat(offers(shell, "footfall script --max")).contains("--max-stack");
    assertThat(offers(shell, "footfall report --format fo")).contains("folded");
    assertThat(offers(shell, "footfall pgo --format llvm-")).contains("llvm-text");
    assertThat(offers(shell, "footfall info --max")).doesNotContain("--max-stack");
  }

  private List<String> offers(Shell shell, String line) {
    String script =
        switch (shell) {
          case BASH -> BASH_OFFERS;
          case ZSH -> ZSH_OFFERS;
          case FISH -> "source ./completion; complete -C $argv[2] | cut -f1";
        };
    Path program = Tools.require(shell.toString());
    return Run.output(directory, "env", "HOME=" + directory, program, "-c", script, "test", line)
        .lines()
        .toList();
  }
}
