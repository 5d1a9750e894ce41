package dev.footfall.cli.field;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code profile --alloc} on the service, against async-profiler in another run. */
@Timeout(300)
class AllocFieldTest {
  private static final Path FOOTFALL = Project.root().resolve("footfall");

  @TempDir Path scratch;

  @Test
  void theFirstRowNamesTheAllocatorAndItsShareIsAsyncProfilers() throws Exception {
    Tools.assumeRecording();
    Run.output(Project.root(), FOOTFALL, "--version");
    Path directory = Files.createDirectory(scratch.resolve("work"));
    Path ours = scratch.resolve("ours.folded");
    Path theirs = scratch.resolve("theirs.folded");
    Program service =
        Programs.all().stream()
            .filter(program -> program.name().equals("service-25"))
            .findFirst()
            .orElseThrow();
    List<String> command = service.commandIn(directory);
    List<String> withAgent = new ArrayList<>(command);
    Path agent = Tools.installed("async-profiler/libasyncProfiler.so");
    withAgent.add(1, "-agentpath:" + agent + "=start,event=alloc,total,collapsed,file=" + theirs);
    try (Started started = Started.in(directory, withAgent)) {
      service.client().drive(directory);
      started.finish();
    }

    Run run;
    try (Started started =
        Started.in(directory, FOOTFALL, "profile", "--alloc", "-o", ours, "--", command)) {
      service.client().drive(directory);
      run = started.finish();
    }

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err()).containsPattern("share .*\n.* byte\\[] +Service\\.allocate");
    for (String site : List.of("Service.allocate", "Service.query")) {
      assertThat(share(ours, site)).as(site).isCloseTo(share(theirs, site), within(0.12));
    }
  }

  private static double share(Path folded, String frame) throws Exception {
    double all = 0;
    double matching = 0;
    for (String line : Files.readAllLines(folded)) {
      long bytes = Long.parseLong(line.substring(line.lastIndexOf(' ') + 1));
      all += bytes;
      matching += line.contains(frame) ? bytes : 0;
    }
    return matching / all;
  }
}
