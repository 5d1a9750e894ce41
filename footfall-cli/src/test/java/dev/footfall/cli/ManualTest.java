package dev.footfall.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the manual's command lines and links to the product. */
class ManualTest {
  private static final Pattern PLACEHOLDER = Pattern.compile("(?<![\\w-])[A-Z]{3,}");

  /** These name a process, a program or a probe that is not the test's own, so are only parsed. */
  private static final Pattern NOT_OURS =
      Pattern.compile(
          "1234|java|\\.aot|alloc\\.data|\\.so|--keep|--list|--remove|(app|service)\\.data|report -$"
              + "|\\./server|npx|python|\\*\\.data|\\.ffm|default\\.pgo|target/release"
              // These would record the machine that runs the tests, or need such a recording.
              + "|^(record|profile)\\b.* (-a|-G|--all-cpus)( |$)|cgroup|container");

  @TempDir Path directory;

  /** Runs the lines of its input in one JVM, whose directory the test sets, and prints failures. */
  public static void main(String[] args) throws IOException {
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      ByteArrayOutputStream err = new ByteArrayOutputStream();
      int status = Main.run(line.split("\t", -1), OutputStream.nullOutputStream(), err);
      // Two real runs may well differ.
      if (status != 0 && !err.toString(StandardCharsets.UTF_8).contains("above --fail-above")) {
        System.err.println(line + ": " + err.toString(StandardCharsets.UTF_8));
      }
    }
  }

  @Test
  void everyCommandLineParses() throws IOException {
    assertThat(examples(_ -> true))
        .hasSizeGreaterThan(50)
        .allSatisfy(words ->
            assertThatCode(() ->
                    Parsers.of(Commands.create(words.getFirst()))
                        .parseArgs(words.subList(1, words.size()).toArray(String[]::new)))
                .as(String.join(" ", words))
                .doesNotThrowAnyException());
  }

  @Test
  void theExamplesOfRecordingAndReadingRun() throws IOException {
    Tools.recordingPerf();
    Tools.require("node");
    Files.copy(Project.fixture("jit/sum.js"), directory.resolve("app.js"));
    compile();
    List<List<String>> lines = new ArrayList<>();
    for (String name : List.of("before", "after")) {
      lines.add(List.of("record", "-o", name + ".data", "./app"));
      lines.add(List.of("pack", name + ".data", "-o", name + ".pack"));
    }
    lines.add(List.of("record", "--branches", "-F", "500", "-o", "branches.data", "./app", "long"));
    List<List<String>> examples = runnable(words -> !isOf(words, "trace") && !isOf(words, "probe"));
    examples.stream().filter(words -> isOf(words, "record")).forEach(lines::add);
    run(lines);
    Files.move(
        directory.resolve("branches.data"), directory.resolve("perf.data"), REPLACE_EXISTING);

    run(examples.stream().filter(words -> !isOf(words, "record")).toList());
  }

  @Test
  void theExamplesOfTracesRun() throws IOException {
    compile();
    Tools.require("qemu-x86_64");
    Tools.requireHeader("Zydis/Zydis.h");
    Run.output(
        directory, "gcc", "-O2", Project.fixture("pt/make-trace.c"), "-lZydis", "-o", "make-trace");
    Run.output(directory, "./make-trace", "app.pt", "app", "short");
    Run.output(
        directory,
        Tools.require("python3"),
        Project.fixture("pt/wrap-perf-data.py"),
        List.of("app.pt", directory.resolve("app"), "perf.data"));

    run(runnable(words -> isOf(words, "trace")));
  }

  @Test
  void theExamplesOfProbesRun() throws IOException {
    Tools.assumeUprobes();
    compile();

    run(runnable(words -> isOf(words, "probe")));
  }

  @Test
  void everyLinkLeadsToAFileAndItsHeading() throws IOException {
    for (Path page : Manual.pages()) {
      for (MatchResult link :
          Pattern.compile("]\\((?!https:)([^)#]*)#?([^)]*)\\)")
              .matcher(Files.readString(page))
              .results()
              .toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).as("a link in %s", page).exists();
        if (!link.group(2).isEmpty()) {
          assertThat(anchorsIn(target)).as("%s in %s", link.group(), page).contains(link.group(2));
        }
      }
    }
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    List<Path> pages = Manual.pages();

    assertThat(pages.getFirst())
        .content()
        .contains(pages.stream().skip(1).map(page -> "(docs/" + page.getFileName() + ")").toList());
  }

  private static List<String> anchorsIn(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line -> line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private void compile() throws IOException {

    Run.output(
        directory,
        Tools.require("gcc"),
        List.of("-O2", "-g", "-static", "-no-pie", Project.fixture("manual/app.c"), "-o", "app"));
  }

  private void run(List<List<String>> commands) throws IOException {
    assertThat(commands).hasSizeGreaterThan(3);
    Path lines =
        Files.write(
            directory.resolve("lines"),
            commands.stream()
                .map(words ->
                    String.join("\t", words).replace("examples/", Project.root() + "/examples/"))
                .toList());
    List<String> java = Footfall.process().subList(0, Footfall.process().size() - 1);

    Run run =
        Run.attempt(directory, java, "-XX:TieredStopAtLevel=1", ManualTest.class.getName(), lines);

    assertThat(run.err()).isEmpty();
    assertThat(run.status()).isZero();
  }

  private static boolean isOf(List<String> words, String command) {
    return words.getFirst().equals(command);
  }

  private static List<List<String>> runnable(Predicate<List<String>> wanted) throws IOException {
    return examples(wanted.and(words -> !NOT_OURS.matcher(String.join(" ", words)).find()));
  }

  /** Leaves out the forms that have a placeholder, and the bare names of commands. */
  private static List<List<String>> examples(Predicate<List<String>> wanted) throws IOException {
    List<List<String>> examples = new ArrayList<>();
    for (Path page : Manual.pages()) {
      if (!page.endsWith("benchmarks.md")) {
        examples.addAll(Manual.commandsIn(page));
      }
    }
    return examples.stream()
        .filter(words -> words.size() > 1 && !PLACEHOLDER.matcher(String.join(" ", words)).find())
        .filter(wanted)
        .distinct()
        .toList();
  }
}
