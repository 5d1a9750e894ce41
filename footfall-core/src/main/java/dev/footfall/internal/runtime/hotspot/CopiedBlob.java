package dev.footfall.internal.runtime.hotspot;

import org.jspecify.annotations.Nullable;

/**
 * A blob as it was copied, with its scopes not yet decoded. {@link HotSpot#scopeAt} and {@link
 * HotSpot#decode} name them, for as long as the JVM keeps the blob.
 */
public final class CopiedBlob {
  /** Of the objects that describe a blob and its method. */
  private static final int OVERHEAD = 1024;

  final long header;
  final @Nullable PackedScopes scopes;
  private final BlobCode code;

  CopiedBlob(long header, BlobCode code, @Nullable PackedScopes scopes) {
    this.header = header;
    this.code = code;
    this.scopes = scopes;
  }

  /** Enough to unwind through: its table has places, but no scopes, and it has no catch offsets. */
  public BlobCode forUnwinding() {
    return code;
  }

  /** About how many bytes of the heap this takes. */
  public int footprint() {
    return OVERHEAD + code.blob().size() + (scopes == null ? 0 : scopes.footprint());
  }
}
