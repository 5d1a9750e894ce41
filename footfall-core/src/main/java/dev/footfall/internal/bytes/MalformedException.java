package dev.footfall.internal.bytes;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Text;

/** The bytes at some offset of an input are not what its format allows. */
public final class MalformedException extends FootfallException {
  private static final long serialVersionUID = 1L;

  MalformedException(String source, long offset, String problem) {
    super(source + ": at offset " + Text.hex(offset) + ": " + problem);
  }
}
