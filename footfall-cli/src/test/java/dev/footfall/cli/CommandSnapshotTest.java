package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * Holds the commands to {@code commands.txt}. That has one fact a line, so a line that is no longer
 * true is a break, and a fact without a line is an addition.
 */
class CommandSnapshotTest {
  private static final Path SNAPSHOT = Project.root().resolve("footfall-cli/commands.txt");
  private static final String VALUE = " takes ";
  private static final Pattern DEFAULT = Pattern.compile("\\(default: ([^)]*)\\)");
  private static final Pattern WORD = Pattern.compile("[a-z][a-z-]*");

  /** Above the kernel's limit, so it is no process's. */
  private static final int NO_PID = Integer.MAX_VALUE;

  private static final Set<String> PROMISED = new TreeSet<>();
  private static final Set<String> ACTUAL = new TreeSet<>();

  @TempDir static Path directory;

  @BeforeAll
  static void describeAllCommands() throws IOException {
    PROMISED.addAll(Files.readAllLines(SNAPSHOT));
    for (String word : List.of("help", "--help", "-h", "--version", "-V")) {
      if (Footfall.attempt(word).status() == Main.DONE) {
        ACTUAL.add(word);
      }
    }
    for (String name : Commands.NAMES) {
      describe(name, Parsers.of(Commands.create(name)).getCommandSpec());
    }
    if (Boolean.getBoolean("footfall.accept")) {
      PROMISED.addAll(ACTUAL);
      Files.write(SNAPSHOT, PROMISED);
    }
  }

  @Test
  void nothingWasRemovedOrChanged() {
    assertThat(PROMISED.stream().filter(line -> !ACTUAL.contains(line)))
        .as("these lines of %s no longer hold, which breaks users' scripts", SNAPSHOT)
        .isEmpty();
  }

  @Test
  void everyAdditionWasAccepted() {
    assertThat(ACTUAL.stream().filter(line -> !PROMISED.contains(line)))
        .as("these are new, which is no break; ./build accept adds them to %s", SNAPSHOT)
        .isEmpty();
  }

  private static void describe(String command, CommandSpec spec) {
    ACTUAL.add(command);
    spec.subcommands()
        .forEach((name, parser) -> describe(command + " " + name, parser.getCommandSpec()));
    for (PositionalParamSpec operand : spec.positionalParameters()) {
      describeArgument(command + " operand " + operand.index().min(), operand);
    }
    for (OptionSpec option : spec.options()) {
      List<String> names = List.of(option.names());
      String first =
          names.stream().filter(name -> name.startsWith("--")).findFirst().orElse(names.getFirst());
      describeArgument(command + " " + first, option);
      names.stream()
          .filter(name -> !name.equals(first))
          .forEach(alias -> ACTUAL.add(command + " " + first + " is also " + alias));
    }
  }

  private static void describeArgument(String name, ArgSpec argument) {
    Class<?> type = argument.auxiliaryTypes()[0];
    ACTUAL.add(
        name
            + ": "
            + (argument.arity().max() == 0
                ? "switch"
                : kindOf(type) + ", arity " + argument.arity()));
    if (argument.required()) {
      ACTUAL.add(name + " is required");
    }
    if (argument.isMultiValue()) {
      ACTUAL.add(name + " repeats");
    }
    if (!argument.splitRegex().isEmpty()) {
      ACTUAL.add(name + " splits at " + argument.splitRegex());
    }
    defaultOf(argument).ifPresent(value -> ACTUAL.add(name + " defaults to " + value));
    List<String> values =
        type.isEnum() ? Vocabulary.valuesOf(argument) : wordsTaken(name, argument);
    values.forEach(value -> ACTUAL.add(name + VALUE + value));
  }

  private static String kindOf(Class<?> type) {
    return switch (type.getSimpleName()) {
      case "int", "Integer", "long", "Long" -> "integer";
      case "double", "Double" -> "number";
      case "Path" -> "path";
      default -> "text";
    };
  }

  /** The field's first value or, where the command works it out, what the help says of it. */
  private static Optional<String> defaultOf(ArgSpec argument) {
    Object value = argument.initialValue();
    if (argument.required() || argument.arity().max() == 0) {
      return Optional.empty();
    }
    if (value != null && !argument.isMultiValue()) {
      return Optional.of(value.toString().toLowerCase(Locale.ROOT));
    }
    return DEFAULT
        .matcher(String.join(" ", argument.description()))
        .results()
        .findFirst()
        .map(match -> match.group(1));
  }

  /** For an option that parses its own values: which words of its help or its lines it accepts. */
  private static List<String> wordsTaken(String name, ArgSpec argument) {
    List<Object> line = failingLineFor(name);
    if (line.isEmpty()) {
      return List.of();
    }
    String help = String.join(" ", argument.description());
    Stream<String> listed =
        PROMISED.stream()
            .filter(fact -> fact.startsWith(name + VALUE))
            .map(fact -> fact.substring((name + VALUE).length()));
    return Stream.concat(listed, WORD.matcher(help).results().map(MatchResult::group))
        .distinct()
        .filter(word ->
            Footfall.attempt(List.of(name.split(" ", -1)), word, line).status() != Main.WRONG_USAGE)
        .toList();
  }

  /** What completes a command so that its usage is right, and it fails for want of its input. */
  private static List<Object> failingLineFor(String option) {
    Path missing = directory.resolve("missing");
    List<Object> output = List.of("-o", directory.resolve("output"));
    return switch (option) {
      case "report --sort", "script --fields", "jit convert --format" -> List.of(missing);
      case "pgo --format", "pgo --use-offset" ->
          List.of("--binary", Example.BINARY, missing, output);
      case "record --call-graph", "profile --call-graph" -> List.of("-p", NO_PID, output);
      case "probe --call-graph" -> List.of(missing, "main", "-p", NO_PID);
      default -> List.of();
    };
  }
}
