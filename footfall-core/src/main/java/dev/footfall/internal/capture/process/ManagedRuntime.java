package dev.footfall.internal.capture.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.hotspot.HotSpot;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.ProcessMaps;
import java.io.File;
import java.io.IOException;
import java.util.List;

/**
 * The runtimes that we know, and the options that improve their profiles. In all of them a chain of
 * frame pointers breaks, so they are recorded with copies of the stack.
 */
public enum ManagedRuntime {
  JAVA("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"),
  /** The JDK's other programs, such as javac. */
  JDK_TOOL("-J-XX:+UnlockDiagnosticVMOptions", "-J-XX:+DebugNonSafepoints"),
  /** A script or a wrapper that seems to start a JVM, such as mvn. It gets no options. */
  JAVA_LAUNCHER,
  NODE("--perf-prof", "--interpreted-frames-native-stack") {
    @Override
    public void tune(Invocation invocation) {
      // The dump goes to the working directory, and brings a log with it; + is a temporary file.
      if (!new File(".").canWrite()) {
        return;
      }
      if (!invocation.mentions("--prof") && !invocation.mentions("--log")) {
        invocation.prependOptions(List.of("--no-logfile-per-isolate", "--logfile=+"));
      }
      super.tune(invocation);
    }
  },
  /** 3.12 knows only the first option, later versions prefer the second, earlier ones neither. */
  PYTHON("-Xperf", "-Xperf_jit"),
  OTHER;

  private static final int SCRIPT_HEAD = 16 << 10;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  private final List<String> options;

  ManagedRuntime(String... options) {
    this.options = List.of(options);
  }

  public void tune(Invocation invocation) {
    invocation.prependOptions(options);
  }

  /** Whether a tuned command writes JIT dumps that its user has not asked for. */
  public boolean addsDumpsTo(Invocation invocation) {
    boolean asked =
        invocation.mentions("--perf-prof")
            || invocation.mentions("perf_jit")
            || invocation.mentions("PYTHON_PERF_JIT_SUPPORT=");
    return !asked && !runsJvm() && this != OTHER;
  }

  public boolean runsJvm() {
    return this == JAVA || this == JDK_TOOL || this == JAVA_LAUNCHER;
  }

  /** The runtime that a script's first line names. */
  static ManagedRuntime ofInterpreter(String interpreterLine) {
    for (String word : interpreterLine.split(" ", -1)) {
      ManagedRuntime interpreter = named(Text.baseName(word));
      if (interpreter != OTHER) {
        return interpreter;
      }
    }
    return OTHER;
  }

  public static ManagedRuntime of(Invocation invocation) {
    ManagedRuntime interpreter = ofInterpreter(invocation.interpreterLine());
    if (interpreter != OTHER) {
      return interpreter;
    }
    File program = withoutLinks(invocation.program());
    if (new File(program.getParent(), "../lib/server/libjvm.so").isFile()) {
      return program.getName().equals("java") ? JAVA : JDK_TOOL;
    }
    ManagedRuntime known = named(program.getName());
    return known == OTHER && seemsToStartJava(invocation) ? JAVA_LAUNCHER : known;
  }

  /** Only a guess. Any JVM is found once it runs, but later, and perhaps without stack copies. */
  private static boolean seemsToStartJava(Invocation invocation) {
    String text = " " + String.join(" ", invocation.words()) + " ";
    byte[] script =
        invocation.interpreterLine().isEmpty()
            ? null
            : KernelFiles.head(invocation.program().getPath(), SCRIPT_HEAD);
    if (script != null) {
      text += new String(script, ISO_8859_1);
    }
    for (String sign : List.of(" java ", "/java ", "\njava ", " javac ", "/javac ", "JAVA_HOME")) {
      if (text.contains(sign)) {
        return true;
      }
    }
    return false;
  }

  public static ManagedRuntime of(ProcessMaps process) {
    for (ProcessMaps.Region region : process.regions()) {
      if (HotSpot.isJvmLibrary(region.path())) {
        return JAVA;
      }
    }
    return named(Text.baseName(process.regions().getFirst().path()));
  }

  private static ManagedRuntime named(String program) {
    if (program.equals("node") || program.equals("nodejs")) {
      return NODE;
    }
    boolean isPython = program.startsWith("python") && program.matches("python(3[.0-9]*[dt]*)?");
    return isPython ? PYTHON : OTHER;
  }

  private static File withoutLinks(File file) {
    try {
      return file.getCanonicalFile();
    } catch (IOException e) {
      return file;
    }
  }
}
