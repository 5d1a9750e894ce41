package dev.footfall.cli;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The list of commands. Only the one that is invoked is built, since each costs start-up time. */
final class Commands {
  static final List<String> NAMES =
      List.of(
          "profile",
          "record",
          "report",
          "info",
          "diff",
          "script",
          "pack",
          "merge",
          "jit",
          "pgo",
          "inspect",
          "annotate",
          "trace",
          "probe",
          "completion");

  private Commands() {}

  static @Nullable Subcommand create(String name) {
    return switch (name) {
      case "profile" -> new ProfileCommand();
      case "record" -> new RecordCommand();
      case "report" -> new ReportCommand();
      case "diff" -> new DiffCommand();
      case "info" -> new InfoCommand();
      case "script" -> new ScriptCommand();
      case "pack" -> new PackCommand();
      case "merge" -> new MergeCommand();
      case "completion" -> new CompletionCommand();
      case "jit" -> new JitCommand();
      case "inspect" -> new InspectCommand();
      case "annotate" -> new AnnotateCommand();
      case "pgo" -> new PgoCommand();
      case "trace" -> new TraceCommand();
      case "probe" -> new ProbeCommand();
      default -> null;
    };
  }

  /** Every command's parser, for what is made from the declarations. */
  static List<CommandLine> parsers() {
    return NAMES.stream().map(name -> Parsers.of(requireNonNull(create(name)))).toList();
  }

  static String overview() {
    StringBuilder text = new StringBuilder("Usage: footfall COMMAND [OPTIONS]\n");
    text.append("See where machine code runs, and make it faster.\n\n");
    for (String name : NAMES) {
      text.append(String.format("  %-11s%s\n", name, requireNonNull(create(name)).summary()));
    }
    return text.append("\n'footfall help COMMAND' gives a command's options and examples.\n")
        .toString();
  }
}
