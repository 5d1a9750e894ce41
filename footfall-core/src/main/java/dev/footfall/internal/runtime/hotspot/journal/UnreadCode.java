package dev.footfall.internal.runtime.hotspot.journal;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.runtime.hotspot.BlobCode;

/** The parts of a JVM's code cache that the journal has no copy of. Its offsets are addresses. */
final class UnreadCode implements CodeObject {
  @Override
  public String path() {
    return BlobCode.PATH;
  }

  @Override
  public CodeKind kind() {
    return CodeKind.JIT;
  }

  @Override
  public String whyUnnamed() {
    return "the JVM exited, or may have freed this code, in the moment before the recorder could"
        + " read it";
  }
}
