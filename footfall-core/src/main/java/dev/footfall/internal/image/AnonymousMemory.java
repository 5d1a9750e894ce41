package dev.footfall.internal.image;

import dev.footfall.internal.model.CodeKind;

/** Memory with no file behind it, where a JIT puts its code. Its offsets are addresses. */
public final class AnonymousMemory implements CodeObject {
  private final String path;

  public AnonymousMemory(String path) {
    this.path = path;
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
  public String whyUnnamed() {
    return "generated code that no JIT dump or perf map describes;"
        + " have the runtime write one (node --perf-prof, python -X perf_jit)";
  }
}
