package dev.footfall.internal.runtime.hotspot.stack;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import org.jspecify.annotations.Nullable;

/** The code that a recording's journal has. Not thread-safe. */
public final class ImageOfJvms implements JvmCode {
  private static final int CACHE_BITS = 12;
  private static final long HASH_MULTIPLIER = 0x9e3779b97f4a7c15L;

  private final CodeImage image;
  private final @Nullable Span[] spans = new Span[1 << CACHE_BITS];
  private final int[] spanPids = new int[1 << CACHE_BITS];
  private int pid;
  private long time;

  /** Works on {@code RecordedJvms.unwindingImage}. */
  public ImageOfJvms(CodeImage image) {
    this.image = image;
  }

  @Override
  public void moveTo(int newPid, long newTime) {
    pid = newPid;
    time = newTime;
  }

  @Override
  public boolean isGenerated(long address) {
    Mapping mapping = mappingAt(address);
    return mapping != null && mapping.executable();
  }

  @Override
  public @Nullable BlobCode codeAt(long address) {
    return objectAt(address) instanceof BlobCode code ? code : null;
  }

  @Override
  public @Nullable Bytecodes methodAt(long handle) {
    return objectAt(handle) instanceof Bytecodes method ? method : null;
  }

  private @Nullable CodeObject objectAt(long address) {
    Mapping mapping = mappingAt(address);
    return mapping == null ? null : mapping.object();
  }

  private @Nullable Mapping mappingAt(long address) {
    int slot = (int) ((address * HASH_MULTIPLIER) >>> (Long.SIZE - CACHE_BITS));
    Span span = spans[slot];
    if (span == null || spanPids[slot] != pid || !span.holds(time, address)) {
      span = image.resolve(pid, time, address);
      spans[slot] = span;
      spanPids[slot] = pid;
    }
    return span.mapping();
  }
}
