package dev.footfall.internal.image;

import dev.footfall.internal.jitdump.JitFunction;
import dev.footfall.internal.jitdump.JitLines;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One function that a JIT announced. Offsets count from its first byte. */
public final class GeneratedCode implements CodeObject {
  private final String dump;
  private final String name;
  private final JitFunction function;
  private volatile @Nullable JitLines lines;

  /** The {@code name} is the one to show, which other tiers of the function may share. */
  public GeneratedCode(String dump, String name, JitFunction function) {
    this.dump = dump;
    this.name = name;
    this.function = function;
  }

  /** Its name as announced, and its bytes, lines and unwind record. */
  public JitFunction function() {
    return function;
  }

  /** The dump or perf map that describes it. */
  @Override
  public String path() {
    return dump;
  }

  @Override
  public CodeKind kind() {
    return CodeKind.JIT;
  }

  @Override
  public int read(long offset, byte[] target, int at, int length) {
    return function.code().copyUpTo(offset, target, at, length);
  }

  @Override
  public @Nullable Extent functionAt(long offset) {
    boolean inside = Long.compareUnsigned(offset, function.size()) < 0;
    return inside ? new Extent(name, 0, function.size()) : null;
  }

  @Override
  public boolean neverReturns(String shownName) {
    return function.neverReturns();
  }

  @Override
  public List<SourceFrame> frames(long offset) {
    JitLines table = lines;
    if (table == null) {
      table = function.lines();
      lines = table;
    }
    JitLines.Row row = table.at(offset);
    return row == null || row.file().isEmpty()
        ? CodeObject.super.frames(offset)
        : List.of(new SourceFrame(name, row.file(), row.line(), false));
  }
}
