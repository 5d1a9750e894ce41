package dev.footfall.internal.capture.stacks;

import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.CodeKind;
import java.util.Arrays;

/**
 * Generated code as it is in a running process, where a JIT's dump would come too late. Its offsets
 * are addresses.
 */
final class LiveMemory implements CodeObject {
  private final Memories memories;
  private final long start;
  private final byte[] copy;

  LiveMemory(Memories memories) {
    this.memories = memories;
    start = 0;
    copy = new byte[0];
  }

  /** Copies a range at once, which then outlasts the process. */
  LiveMemory(Memories memories, long start, int size) {
    this.memories = memories;
    this.start = start;
    byte[] bytes = new byte[size];
    copy = Arrays.copyOf(bytes, memories.read(start, bytes, 0, size));
  }

  @Override
  public String path() {
    return AnonymousMemory.DATA;
  }

  @Override
  public CodeKind kind() {
    return CodeKind.JIT;
  }

  @Override
  public boolean mayHoldGeneratedCode(long address) {
    return true;
  }

  @Override
  public int read(long address, byte[] target, int at, int length) {
    if (address < start || address + length > start + copy.length) {
      return memories.readCode(address, target, at, length);
    }
    System.arraycopy(copy, (int) (address - start), target, at, length);
    return length;
  }
}
