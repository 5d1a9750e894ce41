package dev.footfall.cli;

import dev.footfall.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README and the pages under docs/. */
final class Manual {
  private static final Pattern CODE = Pattern.compile("(?s)```\\w*\n(.*?)```|`([^`]+)`");
  private static final Pattern COMMAND =
      Pattern.compile(
          "(?:^|[ /(])footfall ((?:" + String.join("|", Commands.NAMES) + ")\\b[^|;)#>\n]*)");
  private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");

  private Manual() {}

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Project.root().resolve("docs"))) {
      return Stream.concat(
              Stream.of(Project.root().resolve("README.md")),
              docs.filter(page -> page.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  /** The arguments of every footfall command that a page shows as code, in its order. */
  static List<List<String>> commandsIn(Path page) throws IOException {
    List<List<String>> commands = new ArrayList<>();
    // A member's arrow would pass for a redirection.
    String text = Files.readString(page).replace("->", "\0");
    CODE.matcher(text)
        .results()
        .flatMap(code ->
            code.group(1) != null
                ? code.group(1).lines()
                : Stream.of(code.group(2).replace('\n', ' ')))
        .flatMap(line -> COMMAND.matcher(line).results())
        .forEach(command -> commands.add(words(command.group(1).replace("\0", "->"))));
    return commands;
  }

  private static List<String> words(String line) {
    return WORD.matcher(line)
        .results()
        .map(word -> word.group(1) != null ? word.group(1) : word.group(2))
        .toList();
  }
}
