package dev.footfall.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "completion",
    description = "Print the script that completes footfall's commands and options in a shell.",
    footer = {
      "  source <(footfall completion bash)",
      "  footfall completion zsh > ~/.zfunc/_footfall",
      "  footfall completion fish > ~/.config/fish/completions/footfall.fish"
    })
final class CompletionCommand extends Subcommand {
  @Parameters(paramLabel = "SHELL", description = "bash, zsh or fish.")
  Shell shell = Shell.BASH;

  @Override
  int run(Console console) {
    console.print(shell.script(Vocabulary.ofAllCommands()));
    return Main.DONE;
  }
}
