package dev.footfall.internal.capture.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.hotspot.HotSpot;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.ProcessMaps;
import java.io.File;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The runtimes that we know, and the options that improve their profiles. In all of them a chain of
 * frame pointers breaks, so they are recorded with copies of the stack. A name is evidence enough
 * for that, but options go only to a program that is shown to be the runtime.
 */
public enum ManagedRuntime {
  JAVA,
  /** The JDK's other programs, such as javac. */
  JDK_TOOL,
  /** A script or a wrapper that seems to start a JVM, such as mvn. It gets no options. */
  JAVA_LAUNCHER,
  NODE,
  PYTHON,
  OTHER;

  private static final int SCRIPT_HEAD = 16 << 10;

  /** Adds the options, and returns where the runtime will leave JIT dumps, if it will. */
  public @Nullable RuntimeHook tune(Invocation invocation, Diagnostics diagnostics) {
    if ((this == JAVA || this == JDK_TOOL) && !invocation.mentions("DebugNonSafepoints")) {
      String prefix = this == JAVA ? "-XX:+" : "-J-XX:+";
      invocation.prependOptions(
          List.of(prefix + "UnlockDiagnosticVMOptions", prefix + "DebugNonSafepoints"));
    }
    try {
      return switch (this) {
        case NODE -> NodeOptions.addTo(invocation, diagnostics);
        case PYTHON -> PythonOptions.addTo(invocation, diagnostics);
        default -> null;
      };
    } catch (FootfallException e) {
      diagnostics.warn(e.getMessage() + "; without it, generated code has no names");
      return null;
    }
  }

  public boolean runsJvm() {
    return this == JAVA || this == JDK_TOOL || this == JAVA_LAUNCHER;
  }

  public static ManagedRuntime of(Invocation invocation) {
    // A shim may be a shell script, or a link to its version manager.
    Executable program = new Executable(invocation.program());
    Executable interpreter = invocation.interpreter();
    ManagedRuntime known =
        named(interpreter.isShim() ? interpreter.file().getName() : interpreter.real().getName());
    if (known != OTHER) {
      return known;
    }
    File real = program.real();
    if (new File(real.getParent(), "../lib/server/libjvm.so").isFile()) {
      // A jlink image has its application's launcher here too, which hands -J to main.
      if (!program.linkedNames().contains("JLI_Launch")) {
        return JAVA_LAUNCHER;
      }
      return real.getName().equals("java") ? JAVA : JDK_TOOL;
    }
    return seemsToStartJava(invocation) ? JAVA_LAUNCHER : OTHER;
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

  static ManagedRuntime named(String program) {
    if (program.startsWith("node") && program.matches("node(js)?-?[0-9]*")) {
      return NODE;
    }
    boolean isPython = program.startsWith("python") && program.matches("python(3[.0-9]*[dt]*)?");
    return isPython ? PYTHON : OTHER;
  }
}
