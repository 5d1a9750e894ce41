package dev.footfall.cli.field;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.cli.Waiting;
import dev.footfall.cli.field.Program.Bounds;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the launcher, with default options, on programs that we did not write. */
@Timeout(300)
class FieldTest {
  private static final Path FOOTFALL = Project.root().resolve("footfall");

  /** A pattern for the names of the programs to run. {@code ./build field} runs them all. */
  private static final String CHOSEN =
      System.getProperty("footfall.field", "javac-25|service-21|typescript|python|sqlite|gofmt");

  /** All that a program does for others to see. */
  private record Behaviour(Run run, String answers, List<String> files) {}

  @TempDir Path scratch;
  private Path directory;
  private Path folded;

  @BeforeAll
  static void buildTheLauncher() {
    Tools.assumeRecording();
    Run.output(Project.root(), FOOTFALL, "--version");
  }

  @BeforeEach
  void makeTheWorkingDirectory() throws IOException {
    directory = Files.createDirectory(scratch.resolve("work"));
    folded = scratch.resolve("profile.folded");
  }

  static Stream<Program> chosen() {
    return Programs.all().stream().filter(program -> program.name().matches(CHOSEN));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("chosen")
  void aProgramIsProfiledRightlyAndBehavesAsItDoesAlone(Program program) throws Exception {
    List<String> command = program.commandIn(directory);
    Behaviour alone = run(program, command);

    Behaviour launched = run(program, FOOTFALL, "profile", "-o", folded, "--", command);
    assertThat(launched.run().err()).startsWith(alone.run().err());
    String said = launched.run().err().substring(alone.run().err().length());
    assertThat(launched).usingRecursiveComparison().ignoringFields("run.err").isEqualTo(alone);
    assertThat(said).as("nothing comes between its messages and our table").startsWith("#");
    Reading.of(folded, said).check(program + " launched", program.launched());

    try (Started target = Started.in(directory, command)) {
      FutureTask<String> answers = new FutureTask<>(() -> drive(program, target));
      Thread.ofPlatform().daemon().start(answers);
      Waiting.until(() -> target.cpuTime().compareTo(program.warmUp()) > 0);
      Run footfall = attach(target);

      assertThat(new Behaviour(target.finish(), answers.get(), files())).isEqualTo(alone);
      assertThat(footfall.status()).as(footfall.err()).isZero();
      Reading.of(folded, footfall.err()).check(program + " attached", program.attached());
    }
  }

  @ParameterizedTest(name = "JDK {0}")
  @ValueSource(ints = {17, 21, 25})
  void theReadmesFirstCommandNamesEveryFrameAndWarnsOfNothing(int jdk) throws IOException {
    Run run = readme(Tools.jdk(jdk), "./footfall profile -- java examples/Primes.java");
    assertThat(run.err()).contains("Primes.", "wrote profile.html").doesNotContain("warning");

    run = readme(Tools.jdk(jdk), "./footfall profile -- java examples/Primes.java", "-o", folded);
    Reading.of(folded, run.err()).check("README on " + jdk, Bounds.of("Primes\\.", 1, 1));
  }

  @Test
  void theReadmesRecordingReadsWithNoWarning() throws IOException {
    Run run =
        readme(
            Tools.jdk(25),
            "./footfall report examples/recording/perf.data --symbol-dir examples/recording"
                + " -o profile.html");

    assertThat(run.err()).doesNotContain("warning");
    assertThat(directory.resolve("profile.html")).content().contains("sort_words");
  }

  /** Runs a line of the README, with any further options after its command's name. */
  private Run readme(Path jdk, String line, Object... options) throws IOException {
    assertThat(Project.root().resolve("README.md")).content().contains(line);
    if (Files.notExists(directory.resolve("examples"))) {
      Files.createSymbolicLink(directory.resolve("examples"), Project.root().resolve("examples"));
    }
    List<String> words = List.of(line.split(" ", -1));
    Run run =
        Run.attempt(
            directory,
            List.of("env", "PATH=" + jdk.resolve("bin") + ":" + System.getenv("PATH"), FOOTFALL),
            List.of(words.get(1), List.of(options), words.subList(2, words.size())));
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }

  private Behaviour run(Program program, Object... command) throws Exception {
    try (Started started = Started.in(directory, command)) {
      String answers = program.client().drive(directory);
      return new Behaviour(started.finish(), answers, files());
    }
  }

  /** A service would wait for ever for a client that has failed. */
  private String drive(Program program, Started target) throws IOException, InterruptedException {
    try {
      return program.client().drive(directory);
    } catch (IOException | AssertionError e) {
      target.close();
      throw e;
    }
  }

  /** The target waits meanwhile, or it might be over before footfall has started. */
  private Run attach(Started target) throws IOException, InterruptedException {
    target.signal("STOP");
    long pid = target.process().pid();
    try (Started footfall = Started.in(directory, FOOTFALL, "profile", "-o", folded, "-p", pid)) {
      Waiting.until(footfall::isRecording);
      target.signal("CONT");
      return footfall.finish();
    }
  }

  private List<String> files() {
    return Stream.of(directory.toFile().list()).sorted().toList();
  }
}
