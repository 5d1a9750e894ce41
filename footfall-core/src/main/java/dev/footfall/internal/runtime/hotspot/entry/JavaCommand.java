package dev.footfall.internal.runtime.hotspot.entry;

import dev.footfall.internal.capture.process.Executable;
import dev.footfall.internal.capture.process.Invocation;
import java.io.File;
import java.util.List;

/** How a command starts a JVM, which decides how options reach that. */
enum JavaCommand {
  JAVA,
  /** The JDK's other programs, such as javac. */
  JDK_TOOL,
  /** An application's launcher, a script, a shell or whatever else starts programs. No options. */
  WRAPPER,
  NONE;

  static JavaCommand of(Invocation invocation) {
    Executable program = new Executable(invocation.program());
    File real = program.real();
    if (libraryBeside(real).isFile()) {
      // A jlink image has its application's launcher here too, which hands -J to main.
      if (!program.linkedNames().contains("JLI_Launch")) {
        return WRAPPER;
      }
      return real.getName().equals("java") ? JAVA : JDK_TOOL;
    }
    String names = program.linkedNames();
    boolean startsPrograms =
        !invocation.interpreterLine().isEmpty()
            || names.contains("execv")
            || names.contains("posix_spawn");
    return startsPrograms ? WRAPPER : NONE;
  }

  /** Where a JDK's program has its JVM. */
  static File libraryBeside(File program) {
    String ofJdk8 = "lib/" + System.getProperty("os.arch") + "/server/libjvm.so";
    for (String place : List.of("../jre/" + ofJdk8, "../" + ofJdk8)) {
      File library = new File(program.getParent(), place);
      if (library.isFile()) {
        return library;
      }
    }
    return new File(program.getParent(), "../lib/server/libjvm.so");
  }

  /** Has the JVM record what it inlines at every instruction, unless the user has chosen. */
  void addOptionsTo(Invocation invocation) {
    if ((this == JAVA || this == JDK_TOOL) && !invocation.mentions("DebugNonSafepoints")) {
      String prefix = this == JAVA ? "-XX:+" : "-J-XX:+";
      invocation.prependOptions(
          List.of(prefix + "UnlockDiagnosticVMOptions", prefix + "DebugNonSafepoints"));
    }
  }
}
