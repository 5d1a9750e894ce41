package dev.footfall.internal.analysis.code;

import dev.footfall.FootfallException;
import dev.footfall.internal.hotspot.Blob;
import dev.footfall.internal.hotspot.BlobCode;
import dev.footfall.internal.hotspot.Bytecodes;
import dev.footfall.internal.hotspot.HotSpot;
import dev.footfall.internal.hotspot.StaleException;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of a running JVM's code cache, which is copied when it is first read. */
final class LiveBlob implements CodeObject {
  private final HotSpot jvm;
  private final Blob blob;
  private @Nullable BlobCode copy;

  LiveBlob(HotSpot jvm, Blob blob) {
    this.jvm = jvm;
    this.blob = blob;
  }

  Blob blob() {
    return blob;
  }

  int compileId() {
    return blob.compilation() == null ? 0 : blob.compilation().id();
  }

  Mapping mapping() {
    return Mapping.ofCode(blob.start(), blob.size(), this);
  }

  Extent whole() {
    return new Extent(blob.name(), 0, blob.size());
  }

  /** Empty if the blob has none, or has been freed. */
  List<Extent> routines() {
    try {
      return code().isInterpreter() ? List.of() : code().routines();
    } catch (StaleException freed) {
      return List.of();
    }
  }

  /** The name of the method that a word in the code stands for, if it is a method's handle. */
  @Nullable String methodNamedBy(long handle) {
    synchronized (jvm) {
      Bytecodes method = jvm.methodAt(handle);
      return method == null ? null : method.method().name();
    }
  }

  @Override
  public String path() {
    return BlobCode.PATH;
  }

  @Override
  public CodeKind kind() {
    return CodeKind.JIT;
  }

  @Override
  public int read(long offset, byte[] target, int at, int length) {
    BlobCode code = code();
    if (code.text().torn()) {
      throw new FootfallException(
          blob.name() + ": the JVM kept changing the code while it was read; ask again");
    }
    return code.read(offset, target, at, length);
  }

  @Override
  public @Nullable Extent functionAt(long offset) {
    return blob.compilation() != null || routines().isEmpty() ? whole() : code().functionAt(offset);
  }

  @Override
  public List<SourceFrame> frames(long offset) {
    return code().frames(offset);
  }

  @Override
  public List<Long> entryOffsets() {
    return code().entryOffsets();
  }

  private BlobCode code() {
    synchronized (jvm) {
      if (copy == null) {
        copy = jvm.copy(blob);
      }
      return copy;
    }
  }
}
