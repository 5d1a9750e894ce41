package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * A machine under QEMU, in which a test is root and may record everything. It has no network, and
 * sees one directory of the host, under the same path. Its {@code footfall} is the code under test.
 */
final class Guest implements AutoCloseable {
  private static final String STATUS = "guest: status ";
  private static final int TIMEOUT_MINUTES = 20;
  private static final int GONE = -1;

  enum Machine {
    AARCH64("aarch64"),
    X86_64("x86_64"),
    OLD_X86_64("x86_64-5.10");

    /** As the scripts take it. */
    private final String guest;

    Machine(String guest) {
      this.guest = guest;
    }

    /** As {@code uname -m} prints it. */
    String uname() {
      return guest.split("-", -1)[0];
    }
  }

  private final Machine machine;
  private final Path directory;
  private final Process qemu;
  private final BlockingQueue<Integer> statuses = new LinkedBlockingQueue<>();
  private final Queue<String> console = new ConcurrentLinkedQueue<>();
  private boolean hasBatch;

  private Guest(Machine machine, Path directory) throws IOException {
    this.machine = machine;
    this.directory = directory;
    qemu =
        new ProcessBuilder(Run.words(script("boot"), machine.guest, directory))
            .redirectErrorStream(true)
            .start();
    Thread.ofPlatform().daemon().start(this::readConsole);
  }

  static Guest boot(Machine machine, Path directory) throws IOException {
    Tools.require("qemu-system-" + machine.uname());
    Tools.installed("guests/" + machine.guest + "/contents");
    Run.output(directory, script("make"), machine.guest); // brings it up to date
    Guest guest = new Guest(machine, directory);
    try {
      Path files = GuestLauncher.writeTo(directory.resolve("guest-footfall"));
      guest.awaitStatus();
      guest.output(
          "cp -R '" + files + "' /opt/footfall && ln -s /opt/footfall/footfall /usr/local/bin");
      return guest;
    } catch (IOException | RuntimeException | AssertionError e) {
      guest.close();
      throw e;
    }
  }

  /** The guest's files as they were when it booted, for {@code --symfs}. */
  Path root() {
    return Tools.installed("guests/" + machine.uname() + "/root");
  }

  /** Builds a fixture into the shared directory, with GCC for the guest's processor. */
  Path compile(String flags, String fixture, String name) {
    Path compiler = Tools.require(machine.uname() + "-linux-gnu-gcc");
    Run.output(
        directory, compiler, Project.fixture(fixture), List.of(flags.split(" ", -1)), "-o", name);
    return directory.resolve(name);
  }

  /** Runs a shell script in the shared directory. It must succeed. Returns its standard output. */
  String output(String script) {
    Run run = attempt(script);
    assertThat(run.status()).as("%s%n%s", script, run.err()).isZero();
    return run.out();
  }

  /** Runs a shell script in the shared directory. It ends at the first command that fails. */
  Run attempt(String script) {
    try {
      Path job = Files.createTempDirectory(directory, "job");
      Files.writeString(job.resolve("script"), script);
      String line = "sh -e %1$s/script >%1$s/out 2>%1$s/err\n".formatted(job.getFileName());
      qemu.getOutputStream().write(line.getBytes(UTF_8));
      qemu.getOutputStream().flush();
      return new Run(awaitStatus(), read(job.resolve("out")), read(job.resolve("err")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs the command in a JVM that stays for the next, which saves most of a short run's time. */
  Run footfall(Object... args) {
    if (!hasBatch) {
      hasBatch = true;
      output(
          """
          mkfifo /run/batch
          java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData --enable-native-access=ALL-UNNAMED \\
            -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote \\
            -cp /opt/footfall/footfall.jar %s <>/run/batch >/run/batch.log 2>&1 &
          echo $! >/run/batch.pid
          """
              .formatted(CommandBatch.class.getName()));
    }
    try {
      Path line = Files.createTempFile(directory, "command", "");
      Files.writeString(line, line + "\t" + String.join("\t", Run.words(args)) + "\n");
      return attempt(
          """
          cat %1$s >/run/batch
          read -r pid </run/batch.pid
          until [ -s %1$s.status ]; do
            kill -0 "$pid" || { cat /run/batch.log >&2 && exit 255; }
            sleep 1
          done
          cat %1$s.out
          cat %1$s.err >&2
          exit "$(cat %1$s.status)"
          """
              .formatted(line.getFileName()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    qemu.destroyForcibly().onExit().join();
  }

  private void readConsole() {
    try {
      qemu.inputReader(UTF_8).lines().forEach(this::noteLine);
    } catch (UncheckedIOException e) {
      console.add(e.toString());
    } finally {
      statuses.add(GONE);
    }
  }

  private void noteLine(String line) {
    if (line.matches(STATUS + "\\d+")) {
      statuses.add(Integer.valueOf(line.substring(STATUS.length())));
    } else if (!line.isEmpty()) {
      console.add(line);
    }
  }

  private int awaitStatus() {
    try {
      Integer status = statuses.poll(TIMEOUT_MINUTES, TimeUnit.MINUTES);
      if (status == null || status == GONE) {
        close();
        throw new AssertionError(
            "the guest does not answer. Its console:\n" + String.join("\n", console));
      }
      return status;
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static Path script(String name) {
    return Project.root().resolve("scripts/guest").resolve(name);
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
