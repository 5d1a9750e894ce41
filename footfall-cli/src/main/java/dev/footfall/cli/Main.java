package dev.footfall.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;

/** Starts the command that the arguments name. */
public final class Main {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int WRONG_USAGE = 2;

  private Main() {}

  public static void main(String[] args) {
    if (args.length > 0 && (args[0].equals("record") || args[0].equals("probe"))) {
      HeapTrimmer.start(List.of(args).contains("--branches"));
    }
    System.exit(
        run(
            args,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err)));
  }

  /** Runs a command line, and returns its exit status. */
  static int run(String[] args, OutputStream out, OutputStream err) {
    return run(args, new Console(out, err));
  }

  /** As above, but hands over the exception behind an error message, whatever its kind. */
  public static int run(
      String[] args, OutputStream out, OutputStream err, Consumer<Throwable> onFailure) {
    return run(args, new Console(out, err, onFailure));
  }

  private static int run(String[] args, Console console) {
    try {
      return dispatch(args, console);
    } catch (Console.ClosedPipe e) {
      return DONE;
    }
  }

  private static int dispatch(String[] args, Console console) {
    if (args.length == 0) {
      console.printToError(Commands.overview());
      return WRONG_USAGE;
    }
    String[] rest = Arrays.copyOfRange(args, 1, args.length);
    switch (args[0]) {
      case "help", "--help", "-h" -> {
        if (rest.length > 0) {
          return execute(rest[0], withHelp(rest), console);
        }
        console.print(Commands.overview());
      }
      case "--version", "-V" -> console.print("footfall " + version() + "\n");
      default -> {
        return execute(args[0], rest, console);
      }
    }
    return DONE;
  }

  /** {@code help jit list} is {@code jit list --help}. */
  private static String[] withHelp(String[] command) {
    String[] args = Arrays.copyOfRange(command, 1, command.length + 1);
    args[args.length - 1] = "--help";
    return args;
  }

  static String version() {
    String packaged = Main.class.getPackage().getImplementationVersion();
    return packaged == null ? "(not packaged)" : packaged;
  }

  private static int execute(String name, String[] args, Console console) {
    Subcommand command = Commands.create(name);
    if (command == null) {
      console.error(
          "there is no command '"
              + name
              + "'; "
              + Suggestions.forCommand(name)
              + "'footfall help' lists them");
      return WRONG_USAGE;
    }
    CommandLine parser = Parsers.of(command);
    try {
      CommandLine.ParseResult parsed = parser.parseArgs(args);
      while (parsed.hasSubcommand()) {
        parsed = parsed.subcommand();
        command = (Subcommand) parsed.commandSpec().userObject();
      }
      if (parsed.isUsageHelpRequested()) {
        console.print(
            parsed.commandSpec().commandLine().getUsageMessage(CommandLine.Help.Ansi.OFF));
        return DONE;
      }
      return command.execute(parsed, console);
    } catch (CommandLine.ParameterException | UsageException e) {
      String guess =
          e instanceof CommandLine.ParameterException wrong ? Suggestions.forArgument(wrong) : "";
      console.error(reasonFor(e) + "; " + guess + "see 'footfall " + name + " --help'");
      return WRONG_USAGE;
    }
  }

  /** picocli wraps what an option's own code has refused. */
  private static String reasonFor(Throwable wrongUsage) {
    Throwable reason = wrongUsage;
    for (Throwable cause = wrongUsage; cause != null; cause = cause.getCause()) {
      reason = cause instanceof UsageException ? cause : reason;
    }
    return String.valueOf(reason.getMessage());
  }
}
