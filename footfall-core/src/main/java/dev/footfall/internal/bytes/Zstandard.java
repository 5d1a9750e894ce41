package dev.footfall.internal.bytes;

import com.github.luben.zstd.util.Native;
import dev.footfall.FootfallException;
import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Loads zstd's native library, which must first be unpacked to where programs may run. */
public final class Zstandard {
  private Zstandard() {}

  /** Call it before using any class of zstd's: one that has failed to load it stays broken. */
  public static void load() {
    if (Native.isLoaded()) {
      return;
    }
    List<String> places = new ArrayList<>();
    places.add(System.getProperty("ZstdTempFolder", Spool.temporaryDirectory().toString()));
    // The temporary directory of a server is often full, read-only or mounted noexec.
    places.addAll(List.of("/dev/shm", "/var/tmp", System.getProperty("user.home")));
    for (String place : places) {
      try {
        Native.load(new File(place));
        return;
      } catch (LinkageError _) {
        // The next may do.
      }
    }
    throw new FootfallException(
        ("cannot load zstd's library from any of " + String.join(", ", places))
            + "; set TMPDIR to a directory that has room and lets programs run");
  }
}
