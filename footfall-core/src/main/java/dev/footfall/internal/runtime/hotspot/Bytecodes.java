package dev.footfall.internal.runtime.hotspot;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bytecode of a method where the JVM keeps it. The address of the current bytecode serves as
 * the program counter of an interpreted frame, so the code image names those frames like any other.
 *
 * <p>Offset 0 is the byte before the bytecode, and stands for the method's entry. That gives a
 * native method, which has no bytecode, an address too.
 */
public final class Bytecodes implements CodeObject {
  private final JavaMethod method;
  private final long handle;
  private final long start;
  private final int size;

  /**
   * Describes a method's bytecode.
   *
   * @param handle the address of the JVM's {@code Method}, which interpreted frames hold
   * @param start the address of the first bytecode
   */
  public Bytecodes(JavaMethod method, long handle, long start, int size) {
    this.method = method;
    this.handle = handle;
    this.start = start;
    this.size = size;
  }

  public JavaMethod method() {
    return method;
  }

  public long handle() {
    return handle;
  }

  public long start() {
    return start;
  }

  public int size() {
    return size;
  }

  /** The address that stands for the method before its first bytecode. */
  public long entry() {
    return start - 1;
  }

  public boolean contains(long address) {
    return address >= start && address < start + size;
  }

  public Mapping mapping() {
    return Mapping.ofCode(entry(), size + 1L, this);
  }

  @Override
  public String path() {
    return BlobCode.PATH;
  }

  @Override
  public CodeKind kind() {
    return CodeKind.JIT;
  }

  /** Null, because there is no machine code here to show. */
  @Override
  public @Nullable Extent functionAt(long offset) {
    return null;
  }

  @Override
  public Extent symbolAt(long offset) {
    return new Extent(method.name(), 0, size + 1L);
  }

  @Override
  public List<SourceFrame> frames(long offset) {
    return List.of(method.frameAt((int) offset - 1, false).asInterpreted());
  }
}
