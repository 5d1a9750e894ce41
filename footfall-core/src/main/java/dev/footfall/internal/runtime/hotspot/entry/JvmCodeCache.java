package dev.footfall.internal.runtime.hotspot.entry;

import dev.footfall.internal.runtime.LiveCodeCache;
import dev.footfall.internal.runtime.hotspot.Blob;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import java.util.ArrayList;
import java.util.List;

/** The code cache of a running JVM. */
record JvmCodeCache(HotSpot jvm) implements LiveCodeCache {
  /** Newest first. */
  @Override
  public List<LiveBlob> entries() {
    List<LiveBlob> blobs = new ArrayList<>();
    for (Blob blob : jvm.blobs()) {
      if (blob.size() > 0) {
        blobs.add(new LiveBlob(jvm, blob));
      }
    }
    blobs.sort((a, b) -> Integer.compare(b.compileId(), a.compileId()));
    return blobs;
  }

  @Override
  public void close() {
    jvm.close();
  }
}
