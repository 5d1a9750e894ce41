package dev.footfall.internal.image;

import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that holds code: a file, the kernel, a generated function, a piece of memory.
 * Implementations are thread-safe, do no I/O until asked, and compare by identity.
 */
public interface CodeObject {
  /** The bounds of a function, as offsets in its code object. */
  record Extent(String name, long offset, long size) {}

  /** The file's path as it was recorded, or a description for code that has no file. */
  String path();

  CodeKind kind();

  /** In lower-case hexadecimal, or null if unknown. */
  default @Nullable String buildId() {
    return null;
  }

  /** Copies up to {@code length} bytes, and returns how many there were. */
  default int read(long offset, byte[] target, int at, int length) {
    return 0;
  }

  default @Nullable Extent functionAt(long offset) {
    return null;
  }

  /** The inline chain at an offset, innermost first. Empty if the code there has no name. */
  default List<SourceFrame> frames(long offset) {
    Extent function = functionAt(offset);
    return function == null ? List.of() : List.of(SourceFrame.named(function.name()));
  }

  /** The function to name in a listing of samples. It need have no machine code. */
  default @Nullable Extent symbolAt(long offset) {
    return functionAt(offset);
  }

  /**
   * Null if {@link #frames} is right at every instruction. If it is right only at calls: what this
   * code is, and the cure, to follow "N samples hit".
   */
  default @Nullable String whyCoarse() {
    return null;
  }

  /** Whether a JIT may have put code here: anywhere but in a binary's own text. */
  default boolean mayHoldGeneratedCode(long offset) {
    return false;
  }

  /** Whether one of its generated functions is a stub from which calls do not return. */
  default boolean neverReturns(String function) {
    return false;
  }

  /** Where generated code is entered other than by its own branches: handlers, second entries. */
  default List<Long> entryOffsets() {
    return List.of();
  }

  /** Why {@link #read} gives nothing of a function, and the cure. Null if its kind tells that. */
  default @Nullable String whyNoCode() {
    return null;
  }

  /** Why {@link #frames} found no name, and the cure, in one line that does not repeat the path. */
  default String whyUnnamed() {
    return "no symbol covers these addresses";
  }
}
