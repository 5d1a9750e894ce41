package dev.footfall.api;

import dev.footfall.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Java code that the manual or the Javadoc shows.
 *
 * @param name its file, from the top of the project or of the library's sources; a second example
 *     there has {@code #2} after it
 */
record Example(String name, String code) {
  private static final Pattern FENCED = Pattern.compile("(?ms)^ *```java\\s*$(.*?)^ *```");

  /** Code in {@code <pre>} is found too, and then fails to compile: write it as a snippet. */
  private static final Pattern SNIPPET = Pattern.compile("\\{@snippet[^:]*:|<pre>");

  private static final String IMPORTS =
      """
      import dev.footfall.*;
      import dev.footfall.agent.*;
      import dev.footfall.inspect.*;
      import dev.footfall.jit.*;
      import dev.footfall.jobs.*;
      import dev.footfall.merge.*;
      import dev.footfall.pgo.*;
      import dev.footfall.probes.*;
      import dev.footfall.profiles.*;
      import dev.footfall.recordings.*;
      import dev.footfall.trace.*;
      """;

  static List<Example> all() throws IOException {
    List<Example> examples = new ArrayList<>();
    try (Stream<Path> docs = Files.walk(Project.root().resolve("docs"))) {
      // Spark's page is about another module.
      Stream<Path> pages =
          docs.filter(file -> file.toString().endsWith(".md") && !file.endsWith("spark.md"))
              .sorted();
      for (Path page :
          Stream.concat(Stream.of(Project.root().resolve("README.md")), pages).toList()) {
        Stream<MatchResult> blocks = FENCED.matcher(Files.readString(page)).results();
        add(
            Project.root().relativize(page),
            blocks.map(block -> block.group(1)).toList(),
            examples);
      }
    }
    for (Path source : LibraryModule.exportedSources()) {
      String text = Files.readString(source).replaceAll("(?m)^ *\\*", "");
      List<String> snippets =
          SNIPPET.matcher(text).results().map(start -> untilClosed(text, start.end())).toList();
      add(LibraryModule.SOURCES.relativize(source), snippets, examples);
    }
    return examples;
  }

  String className() {
    return name.replaceAll("\\W", "_");
  }

  /** A whole program as it stands, or statements with the declarations that they take as given. */
  String program(String given) {
    return code.contains("void main(")
        ? code
        : IMPORTS + given + "\nvoid main() throws Exception {" + code + "}\n";
  }

  private static void add(Path file, List<String> codes, List<Example> examples) {
    for (int i = 0; i < codes.size(); i++) {
      examples.add(new Example(file + (i == 0 ? "" : "#" + (i + 1)), codes.get(i)));
    }
  }

  private static String untilClosed(String text, int start) {
    int end = start;
    for (int depth = 1; depth > 0; end++) {
      depth += text.charAt(end) == '{' ? 1 : text.charAt(end) == '}' ? -1 : 0;
    }
    return text.substring(start, end - 1);
  }
}
