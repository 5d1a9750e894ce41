package dev.footfall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Only a runtime's own package and the list know of it. This reads the sources, since a constant or
 * a string that is copied into a class leaves no reference there.
 */
class RuntimeSeamTest {
  private static final String RUNTIMES = "core/internal/runtime/";
  private static final String LIST = RUNTIMES + "known/Runtimes.java";

  /** By the name of its package, the words that give a runtime away in code and in strings. */
  private static final Map<String, Pattern> WORDS =
      Map.of(
          "hotspot",
              Pattern.compile(
                  "(?i:hotspot|jvmti)|(?<!This)Jvm|libjvm|\"(java|javac)\"|-XX:|TrapBlob"),
          "v8", Pattern.compile("V8|\\bv8|\"JS:|LazyCompile|nodejs|NODE_|\\bnode --|--perf-prof"),
          "cpython", Pattern.compile("(?i:python)|-X ?perf|\"py::"),
          "go", Pattern.compile("\\b(is)?Go(\\b|[A-Z])|(?i:goroutine)|gopclntab|\"runtime\\."),
          "dart", Pattern.compile("Dart|DART|\\bdart\\b|AllocationProbePoint"));

  /** Names that belong to a file format or that users see, and that decide nothing. */
  private static final Map<String, Set<String>> ALLOWED =
      Map.of(
          "core/internal/perfdata/Features.java", Set.of("dart"), // the number of a section
          "core/internal/probe/plan/Field.java", Set.of("go")); // a field of a probe's definition

  /** A string or a character, which is kept, or else a comment. */
  private static final Pattern COMMENTS =
      Pattern.compile(
          "(?s)(\"\"\".*?\"\"\"|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)++')|/\\*.*?\\*/|//[^\n]*");

  /** Every source file without its comments. */
  private static final Map<String, String> CODE = new TreeMap<>();

  @BeforeAll
  static void readSources() throws IOException {
    for (String module : List.of("core", "cli")) {
      Path root = Project.root().resolve("footfall-" + module + "/src/main/java/dev/footfall");
      try (Stream<Path> files = Files.walk(root)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          String code = COMMENTS.matcher(Files.readString(file)).replaceAll("$1");
          CODE.put(module + "/" + root.relativize(file), code);
        }
      }
    }
  }

  @Test
  void everyRuntimeHasOnePackageAndIsInTheList() {
    List<String> listed =
        Runtimes.ALL.stream()
            .map(runtime -> runtime.getClass().getName().replace('.', '/'))
            .map(name -> runtimeOf(name.replace("dev/footfall", "core")))
            .toList();
    assertThat(listed).containsExactlyInAnyOrderElementsOf(WORDS.keySet());
    assertThat(CODE.keySet().stream().map(RuntimeSeamTest::runtimeOf).distinct())
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(listed.stream(), Stream.of("", "known", "named")).toList());
  }

  @Test
  void onlyTheListRefersToARuntimesPackage() {
    for (String runtime : WORDS.keySet()) {
      assertThat(CODE.keySet())
          .filteredOn(file -> !runtimeOf(file).equals(runtime))
          .filteredOn(file -> CODE.get(file).contains("internal.runtime." + runtime + "."))
          .as(runtime)
          .containsExactly(LIST);
    }
  }

  /** Left out are the command, for its help texts, and the readers of other tools' profiles. */
  @Test
  void theLibraryHasNoSpecialCaseForARuntimeOutsideItsPackage() {
    List<String> found = new ArrayList<>();
    CODE.forEach((file, code) ->
        WORDS.forEach((runtime, words) -> {
          boolean mayKnow =
              file.matches("(cli|core/internal/analysis/(imported|input))/.*")
                  || file.equals(LIST)
                  || runtimeOf(file).equals(runtime)
                  || ALLOWED.getOrDefault(file, Set.of()).contains(runtime);
          Matcher word = words.matcher(code);
          if (!mayKnow && word.find()) {
            found.add(file + ": " + word.group());
          }
        }));
    assertThat(found).isEmpty();
  }

  @Test
  void theWordsFindEachRuntimeInItsOwnPackage() {
    WORDS.forEach((runtime, words) ->
        assertThat(CODE.keySet())
            .as(runtime)
            .anyMatch(
                file -> runtimeOf(file).equals(runtime) && words.matcher(CODE.get(file)).find()));
  }

  /** Empty for a file that is not below the package of the interface. */
  private static String runtimeOf(String file) {
    int end = file.startsWith(RUNTIMES) ? file.indexOf('/', RUNTIMES.length()) : -1;
    return end < 0 ? "" : file.substring(RUNTIMES.length(), end);
  }
}
