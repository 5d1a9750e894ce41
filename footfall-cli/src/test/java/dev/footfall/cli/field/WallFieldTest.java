package dev.footfall.cli.field;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code profile --wall} on the Jetty service, whose clients queue for one lock. */
@Timeout(300)
class WallFieldTest {
  @Test
  void theFirstWaitIsTheLockAndThePoolsIdleThreadsAreSetAside(@TempDir Path scratch)
      throws Exception {
    Tools.assumeRecording();
    Path footfall = Project.root().resolve("footfall");
    Run.output(Project.root(), footfall, "--version");
    Path directory = Files.createDirectory(scratch.resolve("work"));
    List<Object> service = Programs.service(25, directory);

    Run run;
    try (Started started =
        Started.in(directory, footfall, "profile", "--wall", "-o", "wall.folded", "--", service)) {
      ServiceLoad.contend(directory);
      run = started.finish();
    }

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err().lines().filter(row -> row.matches(".* s +(lock|sleep|poll|network) .*")))
        .as(run.err())
        // The pool's own code also takes locks in the middle of work, for a fraction of a percent.
        .filteredOn(row -> !row.strip().startsWith("0."))
        .noneMatch(row -> row.matches(".*(ReservedThread|BlockingArrayQueue|ManagedSelector).*"))
        .first()
        .asString()
        .containsPattern("lock +Service.slowAudit +ObjectMonitor::enter +qtp\\*-\\*");
    assertThat(run.err()).contains("# set aside: ");
    assertThat(Files.readAllLines(directory.resolve("wall.folded")))
        .anyMatch(stack -> stack.matches(".*BlockingArrayQueue.poll.*\\[off-cpu: lock] \\d+"));
  }
}
