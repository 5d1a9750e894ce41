package dev.footfall.internal.flow.graph;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A mapping of a running process: bytes as they are now, and names from what was mapped there. */
public final class ProcessCode implements CodeObject {
  private final ProcessMemory memory;
  private final Mapping mapped;
  private final String path;

  private ProcessCode(ProcessMemory memory, Mapping mapped, String path) {
    this.path = path;
    this.memory = memory;
    this.mapped = mapped;
  }

  /** The same mapping, read from the process, which knows it as {@code path}. */
  public static Mapping over(Mapping mapped, String path, ProcessMemory memory) {
    return new Mapping(
        mapped.start(),
        mapped.end(),
        new ProcessCode(memory, mapped, path),
        mapped.offset(),
        mapped.executable());
  }

  CodeObject source() {
    return mapped.object();
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public CodeKind kind() {
    return source().kind();
  }

  @Override
  public int read(long offset, byte[] target, int at, int length) {
    return memory.readSome(mapped.addressOf(offset), target, at, length);
  }

  @Override
  public @Nullable Extent functionAt(long offset) {
    return source().functionAt(offset);
  }

  @Override
  public List<SourceFrame> frames(long offset) {
    return source().frames(offset);
  }
}
