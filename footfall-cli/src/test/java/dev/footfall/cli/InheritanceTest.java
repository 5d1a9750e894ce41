package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A command inherits from footfall's caller, through the archive's launcher and without one. */
@Timeout(120)
class InheritanceTest {
  private static final String JAVA_HOME = System.getProperty("java.home");

  /** Unlike a shell, cp changes nothing before it looks. */
  private static final List<String> COPY_STATE =
      List.of("cp", "/proc/self/status", "/proc/self/environ", "/proc/self/limits", "state");

  @TempDir static Path archive;
  @TempDir Path directory;

  /** The archive's layout and scripts, around the classes under test. */
  @BeforeAll
  static void unpackArchive() throws IOException {
    Tools.unprivilegedPerf();
    Path lib = Files.createDirectory(archive.resolve("lib"));
    Files.createDirectory(archive.resolve("bin"));
    Files.copy(Project.root().resolve("scripts/archive-launcher"), archive.resolve("bin/footfall"));
    Files.copy(Project.root().resolve("scripts/launch.sh"), lib.resolve("launch.sh"));
    Files.createSymbolicLink(lib.resolve("runtime"), Path.of(JAVA_HOME));
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
    attributes.put(
        Attributes.Name.CLASS_PATH,
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> Path.of(entry).toUri().toString())
            .collect(Collectors.joining(" ")));
    new JarOutputStream(Files.newOutputStream(lib.resolve("footfall.jar")), manifest).close();
  }

  @Test
  void signalsLimitsAndALargeEnvironmentAreTheCallers() throws IOException {
    String caller =
        """
        umask 027; ulimit -Sn 300; large=$(printf %0100000d 0)
        exec env -i --ignore-signal=PIPE,INT,QUIT,USR2,XFSZ,SEGV,RTMIN --block-signal=USR1,ALRM \\
          FOOTFALL_STARTUP_CACHE= PATH="$PATH" odd.name=1 A="$large" B="$large" java=mine \\
          JAVA_TOOL_OPTIONS=-XX:+UseG1GC _JAVA_OPTIONS=-Xbad JDK_JAVA_OPTIONS=--bad "$@"
        """;
    String alone = stateUnder(caller, List.of());

    assertThat(alone).contains("JAVA_TOOL_OPTIONS", "SigBlk:\t0000000000002200");
    assertThat(stateUnder(caller, launcher("sh", "record", "--"))).isEqualTo(alone);
    assertThat(stateUnder(caller, launcher("bash", "profile", "--"))).isEqualTo(alone);
  }

  @Test
  void closedDescriptorsStayClosedAndOpenOnesOpen() throws IOException {
    assertThat(openAfter("<&- >&- 2>&- 7</proc/version", launcher("sh"))).isEqualTo("7");
    Footfall.output("info", "--strict", directory.resolve("perf.data"));
    assertThat(openAfter("<&- 7</proc/version", Footfall.process())).isEqualTo("1 2 7");
  }

  @Test
  void theCallersJvmOptionsDoNotReachOurJvm() {
    List<String> caller =
        List.of("env", "FOOTFALL_STARTUP_CACHE=", "JAVA_TOOL_OPTIONS=-XX:+UseG1GC");

    assertThat(Run.output(directory, caller, launcher("sh", "report", "--help"))).contains("Usage");
  }

  @Test
  void aHeldCommandEndsWithUsAndNeverRuns() throws Exception {
    List<String> holder = Run.words(Footfall.process());
    holder = Run.words(holder.subList(0, holder.size() - 1), Holder.class.getName());
    Process footfall = new ProcessBuilder(holder).directory(directory.toFile()).start();
    int held = Integer.parseInt(footfall.inputReader(UTF_8).readLine());
    assertThat(Tasks.hasEnded(held)).isFalse();

    footfall.destroyForcibly().waitFor();

    Waiting.until(() -> Tasks.hasEnded(held));
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aPidNamespaceNeedsItsOwnProc() {
    List<Object> unshare = List.of(Tools.require("unshare"), "-pf");
    assumeTrue(
        Run.attempt(directory, unshare, "--mount-proc", "true").status() == 0,
        "this user may not make namespaces");

    Run refused = Run.attempt(directory, unshare, Footfall.process(), "record", "true");

    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).contains("--mount-proc");
    Run.output(directory, unshare, "--mount-proc", Footfall.process(), "record", "true");
  }

  @Test
  void aProgramThatTheKernelStopsFollowingIsNamed() {
    // Root reads everything, and only root can give a program to another user.
    String hide = "if [ $(id -u) = 0 ]; then chown 65534 $0; chmod u+s $0; else chmod 111 $0; fi";
    Path hidden = directory.resolve("hidden");
    Run.output(directory, "cp", Tools.require("true"), hidden);
    Run.output(directory, "sh", "-c", hide, hidden);
    List<Object> record = List.of("record", "-o", directory.resolve("perf.data"), "--");

    assertThat(Footfall.attempt(record, hidden).err()).contains("hidden: not recorded (1 run)");
    assertThat(Footfall.attempt(record, "sh", "-c", "$0; env true; exec $0", hidden).err())
        .contains("hidden: not recorded (2 runs)", "set-user-ID")
        .containsOnlyOnce("not recorded");
  }

  private static List<String> launcher(String shell, String... arguments) {
    return Run.words(Tools.require(shell), archive.resolve("bin/footfall"), List.of(arguments));
  }

  private String openAfter(String redirections, List<String> footfall) throws IOException {
    String caller = "export FOOTFALL_STARTUP_CACHE=; exec \"$@\" " + redirections;
    String list = "for n in $(seq 0 40); do [ -L /proc/$$/fd/$n ] && all=\"$all $n\"; done;";
    List<String> command = List.of("sh", "-c", list + " echo $all >open");
    Run.output(directory, "sh", "-c", caller, "sh", footfall, "record", "--", command);
    return Files.readString(directory.resolve("open")).strip();
  }

  private String stateUnder(String caller, List<String> footfall) throws IOException {
    Path state = directory.resolve("state");
    Run.output(directory, "sh", "-c", "rm -rf state; mkdir state");
    Run.output(directory, "sh", "-c", caller, "sh", footfall, COPY_STATE);
    return Files.readAllLines(state.resolve("status")).stream()
            .filter(line -> line.matches("(Umask|SigBlk|SigIgn):.*"))
            .collect(Collectors.joining("\n"))
        + Files.readString(state.resolve("limits"))
        + Files.readString(state.resolve("environ")).replaceAll("0{1000}", "K");
  }

  /** Holds a command, says its id, and waits to be killed. */
  static final class Holder {
    public static void main(String[] args) throws IOException {
      Child child = Child.hold(new Invocation(List.of("touch", "ran"), Caller.ofLibrary()));
      System.out.println(child.pid());
      System.in.readAllBytes();
      child.abandon();
    }
  }
}
