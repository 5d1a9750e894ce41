package dev.footfall.cli;

import dev.footfall.testing.JavaFixtures;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A recording, with default options, of a JVM that runs one of {@code fixtures/hotspot}. */
record RecordedJava(Path file, Map<String, Long> stacks) {
  /** The fixtures search their own recording for a name, which compression would hide. */
  static final String READABLE = "--compression-level=0";

  /** Compiles a fixture into a jar, which a class archive and an agent both need. */
  static Path jar(String className, Path directory) throws IOException {
    Path classes = directory.resolve(className);
    JavaFixtures.compile(className, classes);
    Path manifest = directory.resolve(className + ".mf");
    Files.writeString(manifest, "Premain-Class: " + className + "\nCan-Redefine-Classes: true\n");
    Path jar = directory.resolve(className + ".jar");
    Run.output(
        directory, Tools.jdk(25).resolve("bin/jar"), "cfm", jar, manifest, "-C", classes, ".");
    return jar;
  }

  static Path java(int release) {
    return Tools.jdk(release).resolve("bin/java");
  }

  static RecordedJava of(Path directory, int release, Object... arguments) {
    Path file = directory.resolve("perf.data");
    Run.output(
        directory,
        Footfall.process(),
        "record",
        READABLE,
        "-o",
        file,
        "--",
        java(release),
        List.of(arguments));
    return new RecordedJava(file, Footfall.folded(file, "--lines"));
  }

  /** The samples whose stack has a match of a regular expression. */
  long count(String part) {
    String whole = ".*(" + part + ").*";
    return stacks.keySet().stream().filter(s -> s.matches(whole)).mapToLong(stacks::get).sum();
  }

  String messages() {
    return Footfall.attempt("report", file).err();
  }
}
