package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.linux.Cpus;
import dev.footfall.testing.Detached;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A recorder with few descriptors, little locked memory, or one CPU. */
class ResourceLimitsTest {
  private static final int THREADS = 300;
  private static final String LOW_LIMIT = "--nofile=256";
  private static final String BUSY = "busy;.*;main;work.*";

  @TempDir static Path directory;
  private static Process sleepers;

  @BeforeAll
  static void start() throws IOException {
    Tools.assumeRecording();
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can give up privileges");
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
    List<Object> gcc = List.of(Tools.require("gcc"), "-O2", "-pthread", "-DWORK=work");
    Run.output(directory, gcc, Project.fixture("record/waits.c"), "-o", "waits");
    Run.output(directory, gcc, Project.fixture("machine/busy.c"), "-o", "busy");
    sleepers =
        new ProcessBuilder(Run.words(directory.resolve("waits"), "sleepers", THREADS)).start();
    assertThat(sleepers.inputReader().readLine()).isEqualTo("ready");
  }

  @AfterAll
  static void stop() {
    if (sleepers != null) {
      sleepers.destroyForcibly();
    }
  }

  @Test
  void rootTakesTheDescriptorsThatItNeeds() {
    List<Object> limited = List.of(Tools.require("prlimit"), LOW_LIMIT);
    assumeTrue(
        Run.attempt(directory, limited, "prlimit", "--nofile=257", "true").status() == 0,
        "this root may not raise limits");

    Run.output(directory, limited, attach("root.data"));

    assertThat(Footfall.folded(directory.resolve("root.data")).keySet())
        .anyMatch(stack -> stack.matches("sleeper-.*;sleeper;.*\\[off-cpu: sleep]"));
  }

  @Test
  void anyoneElseIsToldTheLimitAndHowToRaiseIt() {
    Run run =
        Run.attempt(
            directory,
            List.of(Tools.require("prlimit"), LOW_LIMIT),
            List.of(Tools.require("setpriv"), "--bounding-set=-sys_resource"),
            attach("refused.data"));

    assertThat(run.status()).isNotZero();
    assertThat(run.err()).contains("the limit is 256", "`sudo prlimit --pid $$ --nofile=");
    assertThat(directory.resolve("refused.data")).doesNotExist();
  }

  /** The allowance is each user's own, so this is one that no other test records as. */
  @Test
  void theKernelsOwnAllowanceOfLockedMemoryIsEnoughForEmulatedBranches() {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "they are for x86-64 only");
    assumeFalse(Events.hasBranchStacks(), "this machine has branch hardware");

    Run.output(
        directory,
        List.of(Tools.require("prlimit"), "--memlock=0"),
        List.of(Tools.require("setpriv"), "--reuid=65501", "--regid=65501", "--clear-groups"),
        List.of("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"),
        List.of(Footfall.process(), "record", "--branches", "-o", "locked.data", "./busy", 300));

    assertThat(Footfall.folded(directory.resolve("locked.data")).keySet())
        .anyMatch(stack -> stack.matches(BUSY));
  }

  @Test
  void aTargetIsRecordedOnACpuThatTheRecorderIsKeptOff() {
    List<Integer> cpus = Cpus.online();
    List<Object> onFirst = List.of(Tools.require("taskset"), "-c", cpus.getFirst());
    List<Object> onLast = List.of(Tools.require("taskset"), "-c", cpus.getLast());
    assumeTrue(
        cpus.size() > 1 && Run.attempt(directory, onFirst, onLast, "true").status() == 0,
        "it needs two CPUs");

    try (Detached target = Detached.start(onLast, directory.resolve("busy"))) {
      Run.output(
          directory,
          List.of(onFirst, Footfall.process(), "record", "-o", "apart.data"),
          List.of("-p", target.pid(), "--duration", 0.5));
    }

    assertThat(Footfall.folded(directory.resolve("apart.data")).keySet())
        .anyMatch(stack -> stack.matches(BUSY));
  }

  private static List<Object> attach(String file) {
    return List.of(
        Footfall.process(), "record", "--wall", "-p", sleepers.pid(), "-d", 0.2, "-o", file);
  }
}
