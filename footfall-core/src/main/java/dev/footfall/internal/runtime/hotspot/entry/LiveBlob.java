package dev.footfall.internal.runtime.hotspot.entry;

import dev.footfall.FootfallException;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.code.FunctionInfo;
import dev.footfall.internal.runtime.LiveCodeCache;
import dev.footfall.internal.runtime.StaleException;
import dev.footfall.internal.runtime.hotspot.Blob;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.Compilation;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of a running JVM's code cache, which is copied when it is first read. */
final class LiveBlob implements LiveCodeCache.Entry {
  /** The JVM's blobs of many routines are large; thousands of small ones hold one each. */
  private static final int SMALLEST_BLOB_OF_ROUTINES = 4096;

  private final HotSpot jvm;
  private final Blob blob;
  private @Nullable BlobCode copy;

  LiveBlob(HotSpot jvm, Blob blob) {
    this.jvm = jvm;
    this.blob = blob;
  }

  int compileId() {
    return blob.compilation() == null ? 0 : blob.compilation().id();
  }

  @Override
  public Mapping mapping() {
    return Mapping.ofCode(blob.start(), blob.size(), this);
  }

  @Override
  public List<Extent> functions() {
    boolean hasRoutines = blob.compilation() == null && blob.size() >= SMALLEST_BLOB_OF_ROUTINES;
    List<Extent> routines = hasRoutines ? routines() : List.of();
    return routines.isEmpty() ? List.of(whole()) : routines;
  }

  @Override
  public LiveCodeCache.@Nullable CompiledMethod method() {
    Compilation compilation = blob.compilation();
    if (compilation == null) {
      return null;
    }
    boolean isLive = compilation.state() == Compilation.State.IN_USE;
    return new LiveCodeCache.CompiledMethod(
        new FunctionInfo.Compiled(
            compilation.id(), compilation.tier(), isLive, compilation.isOsr()),
        compilation.method().descriptor(),
        "a Java method has code only once it is hot enough to be compiled");
  }

  private Extent whole() {
    return new Extent(blob.name(), 0, blob.size());
  }

  /** Empty if the blob has none, or has been freed. */
  private List<Extent> routines() {
    try {
      return code().isInterpreter() ? List.of() : code().routines();
    } catch (StaleException freed) {
      return List.of();
    }
  }

  @Override
  public @Nullable String methodNamedBy(long handle) {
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
  public boolean neverReturns(String function) {
    return BlobCode.isExitStub(function);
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
