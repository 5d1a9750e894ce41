package dev.footfall.internal.image;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.model.CodeKind;

/** Machine code as plain bytes, with no symbols. */
public final class RawCode implements CodeObject {
  private final Bytes code;

  public RawCode(Bytes code) {
    this.code = code;
  }

  @Override
  public String path() {
    return code.name();
  }

  @Override
  public CodeKind kind() {
    return CodeKind.NATIVE;
  }

  @Override
  public int read(long offset, byte[] target, int at, int length) {
    return code.copyUpTo(offset, target, at, length);
  }
}
