package dev.footfall.internal.runtime.hotspot.entry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.internal.capture.process.Executable;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.linux.KernelFiles;
import java.io.File;
import java.util.List;

/** How a command starts a JVM, which decides how options reach that. */
enum JavaCommand {
  JAVA,
  /** The JDK's other programs, such as javac. */
  JDK_TOOL,
  /** A script or a wrapper that seems to start a JVM, such as mvn. It gets no options. */
  WRAPPER,
  NONE;

  private static final int SCRIPT_HEAD = 16 << 10;

  static JavaCommand of(Invocation invocation) {
    Executable program = new Executable(invocation.program());
    File real = program.real();
    if (new File(real.getParent(), "../lib/server/libjvm.so").isFile()) {
      // A jlink image has its application's launcher here too, which hands -J to main.
      if (!program.linkedNames().contains("JLI_Launch")) {
        return WRAPPER;
      }
      return real.getName().equals("java") ? JAVA : JDK_TOOL;
    }
    return seemsToStartJava(invocation) ? WRAPPER : NONE;
  }

  /** Has the JVM record what it inlines at every instruction, unless the user has chosen. */
  void addOptionsTo(Invocation invocation) {
    if ((this == JAVA || this == JDK_TOOL) && !invocation.mentions("DebugNonSafepoints")) {
      String prefix = this == JAVA ? "-XX:+" : "-J-XX:+";
      invocation.prependOptions(
          List.of(prefix + "UnlockDiagnosticVMOptions", prefix + "DebugNonSafepoints"));
    }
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
}
