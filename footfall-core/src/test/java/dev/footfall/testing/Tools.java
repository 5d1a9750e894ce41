package dev.footfall.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.probe.Tracefs;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Finds the outside programs that tests compare with. A missing one skips, but fails in CI. */
public final class Tools {
  private static final Path HOME =
      Path.of(Objects.requireNonNullElse(System.getenv("FOOTFALL_TOOLS"), "/opt/footfall-tools"));

  private Tools() {}

  /** A program on the PATH. */
  public static Path require(String program) {
    for (String directory : System.getenv("PATH").split(File.pathSeparator, -1)) {
      Path candidate = Path.of(directory, program);
      if (Files.isExecutable(candidate) && !Files.isDirectory(candidate)) {
        return candidate;
      }
    }
    return missing(program);
  }

  /** A file that {@code .ci/install} puts in the tools directory, or an absolute path. */
  public static Path installed(String name) {
    Path file = HOME.resolve(name);
    return Files.exists(file) ? file : missing(file.toString());
  }

  /** A library's C header, wherever gcc finds it. */
  public static void requireHeader(String header) {
    Run trial = Run.attempt(Project.root(), require("gcc"), "-E", "-include", header, "-xc", "-");
    if (trial.status() != 0) {
      missing(header);
    }
  }

  /** One of LLVM 22's programs. */
  public static Path llvm(String program) {
    return installed("llvm22/bin/" + program);
  }

  /** The home of JDK 8, 11, 17, 21 or 25. */
  public static Path jdk(int version) {
    return switch (version) {
      case 8 -> installed("jdk8");
      case 11 -> installed("jdk11/lib/jvm");
      case 17 -> installed("/usr/lib/jvm/java-17-openjdk-amd64");
      case 21 -> installed("jdk21/lib/jvm");
      case 25 -> Path.of(System.getProperty("java.home"));
      default -> throw new IllegalArgumentException("no JDK " + version);
    };
  }

  /**
   * perf, where it may sample the kernel too. Skips where it may not, in CI too: there perf renames
   * events, and some kernels refuse its call chains.
   */
  public static Path recordingPerf() {
    return perfThatOpens("cpu-clock:k");
  }

  /** perf, for a test that needs only an ordinary user's right to record. */
  public static Path unprivilegedPerf() {
    return perfThatOpens("cpu-clock:u");
  }

  private static Path perfThatOpens(String event) {
    Path perf = require("perf");
    Run trial = Run.attempt(Project.root(), perf, "stat", "-e", event, "true");
    return trial.status() == 0 ? perf : abort("the kernel does not let perf open " + event);
  }

  /** Skips where the kernel does not let this user record, in CI too. */
  public static void assumeRecording() {
    try {
      Events.requirePermission();
    } catch (FootfallException e) {
      abort(e.getMessage());
    }
  }

  /** Skips where this user cannot place uprobes, in CI too. */
  public static void assumeUprobes() {
    try (Tracefs _ = Tracefs.open()) {
      assumeRecording();
    } catch (FootfallException e) {
      abort(e.getMessage());
    }
  }

  private static Path missing(String what) {
    String reason = "needs " + what + ", which .ci/install provides";
    if (System.getenv("CI") != null) {
      throw new AssertionError(reason);
    }
    return abort(reason);
  }
}
