package dev.footfall.cli.field;

import dev.footfall.cli.field.Program.Bounds;
import dev.footfall.testing.Project;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** TypeScript's compiler, as a command and in a server, on each node in long-term support. */
final class NodePrograms {
  static final List<Integer> VERSIONS = List.of(22, 24, 26);

  private static final String READ_LATE = "V8 had moved or freed these functions";

  private NodePrograms() {}

  static List<Program> all() {
    Bounds compiler = Bounds.of("checkSourceFile", 3, 1, READ_LATE);
    // A recorder that has just started lags, while a node that has just started collects often.
    Bounds starting = Bounds.of("checkSourceFile", 10, 1, READ_LATE);
    Bounds server = Bounds.of("transpileWorker", 3, 1, READ_LATE);
    List<Program> programs = new ArrayList<>();
    programs.add(
        Program.of("typescript", _ -> typescript(Tools.require("node")), compiler, starting));
    for (int version : VERSIONS) {
      programs.add(
          new Program(
              "npx-" + version,
              in -> npx(version, in),
              Program.Client.NONE,
              Duration.ofMillis(50),
              compiler,
              starting));
      programs.add(
          new Program(
              "server-" + version,
              _ -> server(version),
              ServiceLoad::run,
              Duration.ofSeconds(1),
              server,
              server));
    }
    return programs;
  }

  static Path node(int version) {
    return Tools.installed("node" + version + "/bin/node");
  }

  static List<Object> typescript(Object... node) {
    return List.of(List.of(node), Tools.installed("typescript/tsc.js"), arguments());
  }

  static List<Object> server(int version, Object... options) {
    return List.of(
        node(version),
        List.of(options),
        Project.fixture("field/server.js"),
        Tools.installed("typescript/typescript.js"),
        ServiceLoad.PORT_FILE);
  }

  /** The compiler checks its own declarations. */
  private static List<Object> arguments() {
    return List.of("--noEmit", "--target", "es2022", Tools.installed("typescript/typescript.d.ts"));
  }

  /** npx finds the command where npm would have installed it, and asks no registry. */
  private static List<Object> npx(int version, Path directory) throws IOException {
    Path tsc = Files.createDirectories(directory.resolve("node_modules/.bin")).resolve("tsc");
    Files.writeString(
        tsc, "#!/usr/bin/env node\nrequire('" + Tools.installed("typescript/tsc.js") + "');\n");
    Files.setPosixFilePermissions(tsc, PosixFilePermissions.fromString("rwx------"));
    return List.of(
        List.of("env", "PATH=" + node(version).getParent() + ":" + System.getenv("PATH"), "npx"),
        List.of("--offline", "--no-update-notifier", "--cache", directory.resolveSibling("cache")),
        "tsc",
        arguments());
  }
}
