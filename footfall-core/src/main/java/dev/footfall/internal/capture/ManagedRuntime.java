package dev.footfall.internal.capture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.hotspot.HotSpot;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.ProcessMaps;
import java.io.File;
import java.io.IOException;
import java.util.List;

/** The runtimes that we know, and the options that improve their profiles. */
enum ManagedRuntime {
  JAVA(true, "-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"),
  /** The JDK's other programs, such as javac. */
  JDK_TOOL(true, "-J-XX:+UnlockDiagnosticVMOptions", "-J-XX:+DebugNonSafepoints"),
  NODE(false, "--perf-prof", "--interpreted-frames-native-stack"),
  /** 3.12 knows only the first option, later versions prefer the second, earlier ones neither. */
  PYTHON(true, "-Xperf", "-Xperf_jit"),
  NODE_SCRIPT(false) {
    @Override
    void tune(Invocation invocation) {
      invocation.prependToVariable("NODE_OPTIONS", String.join(" ", NODE.options));
    }
  },
  PYTHON_SCRIPT(true) {
    @Override
    void tune(Invocation invocation) {
      for (String variable : List.of("PYTHONPERFSUPPORT", "PYTHON_PERF_JIT_SUPPORT")) {
        if (invocation.variable(variable) == null) {
          invocation.prependToVariable(variable, "1");
        }
      }
    }
  },
  OTHER(false);

  private static final int LONGEST_FIRST_LINE = 256;

  /** Whether a chain of frame pointers would end at its first frame. */
  final boolean needsStackCopies;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  private final List<String> options;

  ManagedRuntime(boolean needsStackCopies, String... options) {
    this.needsStackCopies = needsStackCopies;
    this.options = List.of(options);
  }

  void tune(Invocation invocation) {
    invocation.prependOptions(options);
  }

  static ManagedRuntime of(Invocation invocation) {
    File program = withoutLinks(invocation.program());
    byte[] head = KernelFiles.head(program.getPath(), LONGEST_FIRST_LINE);
    String start = head == null ? "" : new String(head, ISO_8859_1);
    if (start.startsWith("#!")) {
      return ofScript(start.substring(2).split("\n", 2)[0]);
    }
    if (new File(program.getParent(), "../lib/server/libjvm.so").isFile()) {
      return program.getName().equals("java") ? JAVA : JDK_TOOL;
    }
    return named(program.getName());
  }

  static ManagedRuntime of(ProcessMaps process) {
    for (ProcessMaps.Region region : process.regions()) {
      if (HotSpot.isJvmLibrary(region.path())) {
        return JAVA;
      }
    }
    return named(Text.baseName(process.regions().getFirst().path()));
  }

  private static ManagedRuntime ofScript(String interpreterLine) {
    for (String word : interpreterLine.strip().split(" ", -1)) {
      ManagedRuntime runtime = named(Text.baseName(word));
      if (runtime != OTHER) {
        return runtime == NODE ? NODE_SCRIPT : PYTHON_SCRIPT;
      }
    }
    return OTHER;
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
