package dev.footfall.cli;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is left in the kernel after a run, however it ends. */
class ProbeSafetyTest {
  @TempDir Path directory;
  private Path program;

  @BeforeEach
  void build() {
    Tools.assumeUprobes();
    program = Probes.build(directory, "gcc -O2", "hot.c", "hot");
  }

  @Test
  void removesItsProbesAfterAFailureAndPassesOnTheExitStatus() {
    assertThat(
            Footfall.attempt(
                    "probe", program, "hit", "-o", directory.resolve("no/such"), "--", program)
                .status())
        .isEqualTo(Main.FAILED);
    assertThat(Footfall.attempt("probe", program, "hit", "--", "sh", "-c", "exit 7").status())
        .isEqualTo(7);
    assertThat(Probes.placedOn(program)).isEmpty();
  }

  @Test
  void anInterruptPrintsTheHitsAndRemovesTheProbes() throws Exception {
    Process footfall = startAndAwaitHits();
    Run.output(directory, "kill", "-INT", footfall.pid());
    footfall.waitFor();
    assertThat(directory.resolve("out")).content().containsPattern(" 5  hit");
    assertThat(Probes.placedOn(program)).isEmpty();
  }

  @Test
  void theNextRunRemovesWhatAKilledOneLeftAndNothingOfALivingOne() throws Exception {
    Process footfall = startAndAwaitHits();
    List<ProcessHandle> children = footfall.descendants().toList();
    Footfall.output("probe", program, "hit", "--", program, 1);
    assertThat(Probes.placedOn(program)).hasSize(1);

    footfall.destroyForcibly().waitFor();
    children.forEach(ProcessHandle::destroyForcibly);
    assertThat(Probes.placedOn(program)).hasSize(1);
    Probes.run(program, "hit", "--", program, 1);
  }

  @Test
  void keptProbesServePerfUntilTheyAreRemoved() {
    String name = "test_" + ProcessHandle.current().pid();
    assertThat(Footfall.output("probe", program, name + "=hit turn", "--keep"))
        .isEqualTo("footfall:" + name + "\n");
    try {
      assertThat(Footfall.attempt("probe", program, name + "=main", "--keep").err())
          .contains("is kept already");
      Footfall.output("probe", program, "hit", "--", program, 1);
      assertThat(Footfall.output("probe", "--list"))
          .containsOnlyOnce("p:footfall/" + name + " " + program);
      Run perf =
          Run.attempt(
              directory,
              Tools.recordingPerf(),
              "stat",
              "-x,",
              "-e",
              "footfall:" + name,
              program,
              25);
      assertThat(perf.err()).startsWith("25,");
    } finally {
      Footfall.output("probe", "--remove", name);
    }
    assertThat(Probes.placedOn(program)).isEmpty();
    assertThat(Footfall.attempt("probe", "--remove", name).status()).isEqualTo(Main.FAILED);
  }

  @Test
  void probesAFileWhoseNameLooksLikeADefinition() throws IOException {
    Path odd = Files.copy(program, directory.resolve("a b#\np:second c:0"));
    assertThat(Probes.hits(Probes.run(odd, "hit", "--", odd, 12)))
        .containsExactly(entry("hit", 12L));
  }

  @Test
  void theCountStaysExactWhenHitsAreLost() {
    Run run =
        Probes.run(
            program,
            "hit turn",
            "-m",
            1,
            "--call-graph",
            "dwarf,8192",
            "-o",
            directory.resolve("data"),
            "--",
            program,
            500);
    assertThat(run.err()).contains("lost 500 ", "the counts are exact");
    assertThat(Probes.hits(run)).containsExactly(entry("hit", 500L));
  }

  @Test
  void mountsTracefsWhereNobodySeesIt() {
    Run run = probeWithoutTracefs("\"$@\" && ! grep tracefs /proc/mounts");
    assertThat(run.status()).isZero();
    assertThat(run.out()).containsPattern(" 3  hit");
  }

  @Test
  void namesTheMissingPrivilege() {
    Run run = probeWithoutTracefs("exec setpriv --bounding-set -all \"$@\"");
    assertThat(run.status()).isEqualTo(Main.FAILED);
    assertThat(run.err()).contains("needs root", "use sudo, or --print");
  }

  /** The script runs in a mount namespace of its own, and gets the command as its arguments. */
  private Run probeWithoutTracefs(String script) {
    assumeTrue(
        Run.attempt(directory, "unshare", "-m", "true").status() == 0, "needs a mount namespace");
    List<String> probe = Run.words(Footfall.process(), "probe", program, "hit", "--", program, 3);
    return Run.attempt(
        directory, "unshare", "-m", "sh", "-c", "umount -a -t tracefs; " + script, "-", probe);
  }

  private Process startAndAwaitHits() throws IOException, InterruptedException {
    List<String> command =
        Run.words(
            Footfall.process(),
            "probe",
            program,
            "hit",
            "--",
            "sh",
            "-c",
            "./hot 5; touch ready; exec sleep 60");
    Process footfall =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectOutput(directory.resolve("out").toFile())
            .start();
    await(() -> Files.exists(directory.resolve("ready")));
    return footfall;
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    for (Instant deadline = Instant.now().plusSeconds(60);
        !condition.getAsBoolean();
        Thread.sleep(Duration.ofMillis(50))) {
      assertThat(Instant.now()).isBefore(deadline);
    }
  }
}
