package dev.footfall.internal.runtime.v8;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.capture.process.Executable;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.jitdump.DumpNames;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.runtime.RuntimeHook;
import java.io.File;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Has node name its functions. {@code preload.cjs} hides these options from the program. */
final class NodeOptions {
  /** A linked name that shows node 14 or later as a shared library, or else 16.15 or later. */
  private static final Pattern KNOWS_THE_OPTIONS =
      Pattern.compile("libnode\\.so\\.([89]\\d|\\d{3})|node_api_symbol_for");

  private static final Pattern USERS_OWN = Pattern.compile("--perf[-_](basic[-_])?prof");
  private static final Pattern USERS_LOG = Pattern.compile("--(prof(?![-\\w])|logfile\\b)");

  /** A snapshot is tied to V8's flags, and the permission model keeps the preload from working. */
  private static final Pattern FORBIDDING =
      Pattern.compile(
          "--(snapshot-blob|build-snapshot|experimental-sea|(experimental-)?permission)");

  /** How far above our own process id that of the command or its children is likely to be. */
  private static final int NEAR_IDS = 4096;

  private NodeOptions() {}

  static @Nullable RuntimeHook addTo(Invocation invocation, Diagnostics diagnostics) {
    Executable node = invocation.interpreter(V8Runtime::isNode);
    String options =
        invocation.runtimeOptions(V8Runtime::isNode) + " " + invocation.variable("NODE_OPTIONS");
    if (USERS_OWN.matcher(options).find() || !(node.isShim() || isRecentNode(node))) {
      return null;
    }
    if (FORBIDDING.matcher(options).find()) {
      diagnostics.note(
          "JavaScript functions have no names: the options that give them do not work with a"
              + " start-up snapshot or the permission model");
      return null;
    }
    RuntimeHook hook =
        RuntimeHook.install(
            new RuntimeHook.Script(NodeOptions.class, "preload.cjs", JitFormat.PERF_MAP, Map.of()));
    List<String> added =
        new ArrayList<>(
            List.of("--perf-prof", "--perf-prof-delete-file", "--interpreted-frames-native-stack"));
    // A perf map gives names where the working directory is read-only, so that there is no dump,
    // and for the last functions, which a killed node leaves in the dump's buffer.
    if (canOpenMaps()) {
      added.add("--perf-basic-prof");
    }
    // Those options also make V8 write a log. The name + sends it to a temporary file.
    if (!USERS_LOG.matcher(options).find()) {
      added.addAll(List.of("--no-logfile-per-isolate", "--logfile=+"));
    }
    added.add("--require=" + hook.script());
    invocation.prependOptions(V8Runtime::isNode, added);
    return hook;
  }

  private static boolean isRecentNode(Executable node) {
    String names = node.linkedNames();
    int start = Math.max(names.indexOf("libnode.so"), names.indexOf("node_api_symbol_for"));
    return names.contains("_ZN4node5StartEiPPc")
        && start >= 0
        && KNOWS_THE_OPTIONS.matcher(names).find(start);
  }

  /** V8 aborts if it cannot open its map, as when another user has left one of the same name. */
  private static boolean canOpenMaps() {
    File directory = new File("/tmp");
    String[] names = directory.canWrite() ? directory.list() : null;
    if (names == null) {
      return false;
    }
    for (String name : names) {
      int ahead = DumpNames.pidInAnyName(name) - Host.processId();
      boolean isInTheWay = ahead > 0 && ahead < NEAR_IDS && name.endsWith(".map");
      if (isInTheWay && !Files.isWritable(new File(directory, name).toPath())) {
        return false;
      }
    }
    return true;
  }
}
