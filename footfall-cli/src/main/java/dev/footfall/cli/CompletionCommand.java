package dev.footfall.cli;

final class CompletionCommand extends Subcommand {
  private final Flag<Shell> shell = requiredOperand(Shell.class, "SHELL", "bash, zsh or fish.");

  CompletionCommand() {
    super(
        "completion",
        "Print the script that completes footfall's commands and options in a shell.");
    examples(
        "  source <(footfall completion bash)",
        "  footfall completion zsh > ~/.zfunc/_footfall",
        "  footfall completion fish > ~/.config/fish/completions/footfall.fish");
  }

  @Override
  int run(Console console) {
    console.print(shell.get().script(Vocabulary.ofAllCommands()));
    return Main.DONE;
  }
}
