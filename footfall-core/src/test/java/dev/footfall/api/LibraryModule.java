package dev.footfall.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The library as a user's module path has it, where only the exported packages can be reached. */
record LibraryModule(String path, Path programs) {
  static final Path SOURCES = Project.root().resolve("footfall-core/src/main/java");
  static final String NATIVE_ACCESS =
      "--enable-native-access=dev.footfall,com.github.luben.zstd_jni";

  private static final Pattern DEPENDENCY =
      Pattern.compile("(hppc|iced-x86|jackson-core|jspecify|xz|zstd-jni)-[0-9].*\\.jar");

  /** Puts it together from the class path, on which tests run. */
  static LibraryModule assemble(Path directory) throws IOException {
    Path module = directory.resolve("dev.footfall");
    List<String> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path place = Path.of(entry);
      if (DEPENDENCY.matcher(place.getFileName().toString()).matches()) {
        jars.add(entry);
      } else if (Files.isDirectory(place.resolve("dev/footfall"))) {
        copyLibrary(place, module);
      }
    }
    String dependencies = String.join(File.pathSeparator, jars);
    javac(
        "-p",
        dependencies,
        "-d",
        module,
        "--patch-module",
        "dev.footfall=" + module,
        SOURCES.resolve("module-info.java"));
    return new LibraryModule(
        module + File.pathSeparator + dependencies, directory.resolve("programs"));
  }

  /** The sources of the exported packages and of the module. */
  static List<Path> exportedSources() throws IOException {
    try (Stream<Path> files = Files.walk(SOURCES)) {
      return files
          .filter(file -> !file.startsWith(SOURCES.resolve("dev/footfall/internal")))
          .filter(Files::isRegularFile)
          .sorted()
          .toList();
    }
  }

  void compile(List<Path> sources) {
    javac("-p", path, "--add-modules", "dev.footfall", "-d", programs, sources);
  }

  /** Runs a compiled program in a JVM that refuses any native access which was not granted. */
  Run run(Path directory, String program, String... options) {
    return Run.attempt(
        directory,
        Tools.jdk(25).resolve("bin/java"),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "--illegal-native-access=deny",
        List.of(options),
        "-p",
        path,
        "--add-modules",
        "dev.footfall",
        "-cp",
        programs,
        program);
  }

  private static void javac(Object... arguments) {
    StringWriter messages = new StringWriter();
    PrintWriter out = new PrintWriter(messages);
    String[] words = Run.words(arguments).toArray(String[]::new);
    int status = java.util.spi.ToolProvider.findFirst("javac").orElseThrow().run(out, out, words);
    assertThat(status).as(messages.toString()).isZero();
  }

  private static void copyLibrary(Path classes, Path module) throws IOException {
    try (Stream<Path> files = Files.walk(classes.resolve("dev/footfall"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path name = classes.relativize(file);
        String outerClass = name.toString().replaceFirst("(\\$.*)?\\.class$", ".java");
        if (Files.exists(SOURCES.resolve(outerClass))
            || Files.exists(SOURCES.resolveSibling("resources").resolve(name))) {
          Files.createDirectories(module.resolve(name).getParent());
          Files.copy(file, module.resolve(name));
        }
      }
    }
  }
}
