package dev.footfall.internal.image;

import dev.footfall.internal.model.CodeKind;
import java.util.List;

/** Memory with no file behind it, where a JIT puts its code. Its offsets are addresses. */
public final class AnonymousMemory implements CodeObject {
  /** The name of such memory that holds no code, and that the kernel gave no name. */
  public static final String DATA = "[anon]";

  /** A function without a frame pointer leaves any value at all where its caller is looked for. */
  public static final String CURE_FOR_FALSE_CALLERS =
      "where these addresses are callers, build with -fno-omit-frame-pointer or record with"
          + " --call-graph dwarf";

  private static final String CODE = "[JIT] tid ";

  /** The last two are how .NET and Erlang map their code twice, to write it and to run it. */
  private static final List<String> PREFIXES =
      List.of(
          "//anon",
          "/dev/zero",
          "/anon_hugepage",
          "/SYSV",
          "[heap]",
          "[stack",
          "[anon",
          "/memfd:doublemapper",
          "/memfd:vmem");

  private final String path;

  public AnonymousMemory(String path) {
    this.path = path;
  }

  /** The name of all of a process's executable memory of this kind. */
  public static String codeOf(int pid) {
    return CODE + pid;
  }

  /** Whether a recorded mapping of this path is such memory. */
  public static boolean isNamedBy(String path) {
    for (String prefix : PREFIXES) {
      if (path.startsWith(prefix)) {
        return true;
      }
    }
    return path.isEmpty();
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public CodeKind kind() {
    return CodeKind.JIT;
  }

  @Override
  public boolean mayHoldGeneratedCode(long offset) {
    return true;
  }

  @Override
  public String whyUnnamed() {
    if (!holdsCode()) {
      return "this memory holds data; " + CURE_FOR_FALSE_CALLERS;
    }
    return "generated code that no JIT dump or perf map describes";
  }

  public boolean holdsCode() {
    return path.startsWith(CODE);
  }
}
