package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Starts a JVM with a small heap, no symbol server, and a scratch directory for a home. */
final class Sandbox {

  private Sandbox() {}

  static ProcessBuilder java(Path scratch, Object... arguments) throws IOException {
    Path home = Files.createDirectories(scratch.resolve("home"));
    Command command =
        Command.of(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1"),
            List.of("-XX:-OmitStackTraceInFastThrow", "--enable-native-access=ALL-UNNAMED"),
            List.of("-Djava.io.tmpdir=" + home, "-cp", System.getProperty("java.class.path")),
            List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command.words()).directory(home.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("DEBUGINFOD_"));
    builder.environment().put("HOME", home.toString());
    builder.environment().put("TMPDIR", home.toString());
    builder.environment().put("LC_ALL", "C.UTF-8");
    return builder.redirectErrorStream(true);
  }
}
