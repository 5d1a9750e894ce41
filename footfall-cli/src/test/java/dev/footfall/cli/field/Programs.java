package dev.footfall.cli.field;

import dev.footfall.cli.field.Program.Bounds;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The programs of the field suite. Tighten a bound whenever footfall does better. */
final class Programs {
  private static final List<Integer> JDKS = List.of(8, 11, 17, 21, 25);
  private static final List<Integer> JDKS_OF_SERVICE = List.of(17, 21, 25);

  private Programs() {}

  static List<Program> all() {
    List<Program> programs = new ArrayList<>();
    for (int jdk : JDKS) {
      programs.add(
          Program.of("javac-" + jdk, in -> javac(jdk, in), Bounds.of("JavaCompiler", 1, 1)));
    }
    for (int jdk : List.of(21, 25)) {
      Bounds whole = Bounds.of("^virtual threads;.*VirtualThread.run.*findAfterWaiting", 1, 1);
      programs.add(
          new Program(
              "virtual-" + jdk,
              in -> service(jdk, in),
              ServiceLoad::runVirtual,
              Duration.ofSeconds(3),
              whole,
              whole));
    }
    for (int jdk : JDKS_OF_SERVICE) {
      Bounds service = Bounds.of("org\\.h2\\.", 1, 1);
      programs.add(
          new Program(
              "service-" + jdk,
              in -> service(jdk, in),
              ServiceLoad::run,
              Duration.ofSeconds(3),
              service,
              service));
    }
    programs.addAll(NodePrograms.all());
    // An attached run has only a few hundred samples, of which the first may be unread.
    Bounds attachedPython = Bounds.of("py::.*walk", 5, 1);
    programs.add(
        Program.of("python", Programs::python, Bounds.of("py::.*walk", 3, 1), attachedPython));
    programs.add(Program.of("sqlite", Programs::sqlite, Bounds.of("sqlite3VdbeExec", 1, 1)));
    programs.add(
        Program.of(
            "exceptions",
            Programs::exceptions,
            Bounds.of("__cxa_throw", 1, 3, "about to reach its handler")));
    programs.add(Program.of("rustfmt", Programs::rustfmt, Bounds.of("rustfmt_nightly", 1, 1)));
    programs.add(Program.of("gofmt", Programs::gofmt, Bounds.of("go/printer", 1, 1)));
    programs.addAll(GoPrograms.all());
    return programs;
  }

  private static List<Object> javac(int jdk, Path directory) throws IOException {
    Files.createDirectory(directory.resolve("classes")); // JDK 8 does not make it
    Path sources = Tools.installed("field-jars/commons-lang3-3.17.0-sources.jar");
    Run.output(directory, Tools.jdk(25).resolve("bin/jar"), "xf", sources, "org");
    try (Stream<Path> files = Files.walk(directory.resolve("org"))) {
      return List.of(
          Tools.jdk(jdk).resolve("bin/javac"),
          List.of("-encoding", "UTF-8", "-d", "classes"),
          files.map(directory::relativize).filter(file -> ("" + file).endsWith(".java")).toList());
    }
  }

  static List<Object> service(int jdk, Path directory) {
    String jars = Tools.installed("field-jars") + "/*";
    Path source = Project.fixture("field/Service.java");
    Path javac = Tools.jdk(25).resolve("bin/javac");
    Run.output(directory, javac, "--release", 17, "-cp", jars, "-d", ".", source);
    return List.of(
        Tools.jdk(jdk).resolve("bin/java"), "-cp", jars + ":.", "Service", ServiceLoad.PORT_FILE);
  }

  private static List<Object> python(Path directory) {
    return List.of(Tools.installed("python313/bin/python3.13"), Project.fixture("field/census.py"));
  }

  private static List<Object> sqlite(Path directory) throws IOException {
    Files.copy(Project.fixture("field/orders.sql"), directory.resolve("orders.sql"));
    return List.of(Tools.installed("sqlite-shell/bin/sqlite3"), ":memory:", ".read orders.sql");
  }

  private static List<Object> exceptions(Path directory) {
    Path source = Project.fixture("field/damaged-json.cpp");
    // Debian strips the shared runtime libraries, in which most of the time is spent.
    Tools.installed("/usr/include/nlohmann/json.hpp");
    Run.output(
        directory,
        Tools.require("g++"),
        "-O2",
        "-static-libgcc",
        "-static-libstdc++",
        source,
        "-o",
        "damaged-json");
    return List.of("./damaged-json");
  }

  private static List<Object> rustfmt(Path directory) throws IOException {
    StringBuilder source = new StringBuilder();
    for (int i = 0; i < 30_000; i++) {
      source.append("fn f" + i + "(v:&[u32])->u32{v.iter().map(|x|match x{0=>1,n=>n*2}).sum()}\n");
      source.append("pub struct S" + i + " { pub a: u32, pub b: String, pub c: Vec<u8> }\n");
    }
    Files.writeString(directory.resolve("many.rs"), source);
    return List.of(Tools.require("rustfmt"), "--emit=stdout", "many.rs");
  }

  private static List<Object> gofmt(Path directory) {
    Path sources = Tools.installed("go/go/src/net");
    return List.of(Tools.installed("go/bin/gofmt"), "-l", Collections.nCopies(6, sources));
  }
}
