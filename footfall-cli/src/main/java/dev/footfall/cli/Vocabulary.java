package dev.footfall.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * What may be typed after a command, taken from its declaration.
 *
 * @param path such as {@code /jit/list}; empty for footfall itself
 * @param words its subcommands, or the values of its argument
 */
record Vocabulary(String path, List<Word> words, List<Flag> flags) {
  private static final Pattern LIST_OF_VALUES = Pattern.compile("[a-z-]+(, [a-z-]+)+ or [a-z-]+");

  record Word(String text, String description) {}

  /** An option. With no {@code values} listed, it may take any. */
  record Flag(List<String> names, String description, boolean takesValue, List<String> values) {}

  /** For footfall itself, and then for every command. */
  static List<Vocabulary> ofAllCommands() {
    List<Word> commands = new ArrayList<>();
    List<Vocabulary> all = new ArrayList<>();
    for (CommandLine command : Commands.parsers()) {
      CommandSpec spec = command.getCommandSpec();
      String name = spec.name().substring(spec.name().indexOf(' ') + 1);
      commands.add(new Word(name, summary(spec.usageMessage().description())));
      add(all, "/" + name, spec);
    }
    all.add(new Vocabulary("/help", List.copyOf(commands), List.of()));
    commands.add(new Word("help", "Show a command's options and examples"));
    List<Flag> flags =
        List.of(
            new Flag(List.of("--help"), "List the commands", false, List.of()),
            new Flag(List.of("--version"), "Print the version", false, List.of()));
    all.addFirst(new Vocabulary("", commands, flags));
    return all;
  }

  static List<String> valuesOf(ArgSpec argument) {
    List<String> values = new ArrayList<>();
    if (argument.completionCandidates() != null) {
      for (String value : argument.completionCandidates()) {
        values.add(value.toLowerCase(Locale.ROOT).replace('_', '-'));
      }
    }
    return values.isEmpty() ? listedIn(summary(argument.description())) : values;
  }

  /** The values of an option that parses its own, from a description such as {@code a, b or c}. */
  private static List<String> listedIn(String description) {
    Matcher list = LIST_OF_VALUES.matcher(description);
    return list.lookingAt() ? List.of(list.group().split(", | or ", -1)) : List.of();
  }

  private static void add(List<Vocabulary> all, String path, CommandSpec command) {
    List<Word> words = new ArrayList<>();
    List<Flag> flags = new ArrayList<>();
    all.add(new Vocabulary(path, words, flags));
    command
        .subcommands()
        .forEach((name, parser) -> {
          CommandSpec spec = parser.getCommandSpec();
          words.add(new Word(name, summary(spec.usageMessage().description())));
          add(all, path + "/" + name, spec);
        });
    for (ArgSpec argument : command.positionalParameters()) {
      valuesOf(argument).forEach(value -> words.add(new Word(value, "")));
    }
    for (OptionSpec option : command.options()) {
      if (!option.hidden()) {
        boolean takesValue = option.arity().min() > 0;
        flags.add(
            new Flag(
                List.of(option.names()),
                summary(option.description()),
                takesValue,
                valuesOf(option)));
      }
    }
  }

  private static String summary(String[] description) {
    return description.length == 0 ? "" : description[0].replaceFirst("\\.$", "");
  }
}
