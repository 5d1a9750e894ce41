package dev.footfall.internal.bytes;

import com.github.luben.zstd.util.Native;
import com.github.luben.zstd.util.ZstdVersion;
import dev.footfall.FootfallException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Loads zstd's native library, which must first be unpacked to where programs may run. */
public final class Zstandard {
  /** The launcher keeps the library with its start-up cache, since unpacking takes 30 ms. */
  private static final String KEPT_COPY = "footfall.zstd";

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
    if (loadKeptCopy()) {
      return;
    }
    for (String place : places) {
      try {
        Native.load(new File(place));
        return;
      } catch (LinkageError _) {
        // The next may do.
      } catch (IllegalCallerException _) {
        throw new FootfallException(
            "cannot load zstd's library; add com.github.luben.zstd_jni to --enable-native-access");
      }
    }
    throw new FootfallException(
        ("cannot load zstd's library from any of " + String.join(", ", places))
            + "; set TMPDIR to a directory that has room and lets programs run");
  }

  /** Unpacks the library for later runs, if the launcher has named a file for it. */
  public static void keepCopy() throws IOException {
    String copy = System.getProperty(KEPT_COPY);
    String name =
        "/linux/" + System.getProperty("os.arch") + "/libzstd-jni-" + ZstdVersion.VERSION + ".so";
    try (InputStream library = Native.class.getResourceAsStream(name)) {
      if (copy != null && library != null) {
        Files.copy(library, Path.of(copy));
      }
    }
  }

  private static boolean loadKeptCopy() {
    String copy = System.getProperty(KEPT_COPY);
    try {
      if (copy != null) {
        System.load(new File(copy).getAbsolutePath());
        Native.assumeLoaded();
      }
      return copy != null;
    } catch (UnsatisfiedLinkError _) {
      return false;
    }
  }
}
