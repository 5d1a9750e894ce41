package dev.footfall.internal.image;

import dev.footfall.internal.model.CodeKind;

/** One function of which only the name and size are known, such as a BPF program. */
public final class NamedCode implements CodeObject {
  private final String path;
  private final CodeKind kind;
  private final Extent extent;

  public NamedCode(String path, CodeKind kind, String name, long size) {
    this.path = path;
    this.kind = kind;
    this.extent = new Extent(name, 0, size);
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public CodeKind kind() {
    return kind;
  }

  @Override
  public Extent functionAt(long offset) {
    return extent;
  }
}
