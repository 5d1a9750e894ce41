package dev.footfall.internal.capture.files;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.OpenFiles;
import dev.footfall.internal.linux.PinnedFile;
import dev.footfall.internal.symbols.BinaryCache;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.live.DebugFileSearch;
import dev.footfall.internal.tables.RecentMap;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * Sees to it that each recorded binary can be found again. One that we do not see at its path is
 * copied to the {@link BinaryCache} at once, and so is a small one outside the system's
 * directories, which the next build may overwrite. The others are held open, and copied only if
 * their path comes to show another file.
 */
final class Keeper {
  private static final long LARGEST_SPARE_COPY = 32 << 20;
  private static final int MOST_HELD = OpenFiles.forCache(256);
  private static final int MOST_REMEMBERED = 4096;
  private static final long CHECK_MILLISECONDS = 1000;

  /** Package managers replace these files and never write into them. */
  private static final List<String> SYSTEM_DIRECTORIES =
      List.of("/usr/lib", "/usr/bin/", "/usr/sbin/", "/lib", "/bin/", "/sbin/", "/nix/store/");

  private record Held(PinnedFile file, FileIdentity identity, String path) {}

  private final Worker worker = new Worker("footfall-keeper");

  /** Only the worker touches it. */
  private final Deque<Held> held = new ArrayDeque<>();

  private boolean hasWarned;

  private final Set<String> taken =
      Collections.synchronizedSet(Collections.newSetFromMap(new RecentMap<>(MOST_REMEMBERED)));

  private final Diagnostics diagnostics;

  Keeper(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
    worker.runAfter(CHECK_MILLISECONDS, this::checkRegularly);
  }

  /** Takes over an open binary, which process {@code pid} had at {@code path}. */
  void keep(PinnedFile file, FileIdentity identity, String path, int pid) {
    if (!taken.add(String.join(" ", identity.hex(), path))) {
      file.close();
      return;
    }
    Held binary = new Held(file, identity, path);
    boolean visible = file.isAt(path);
    PinnedFile debug = visible ? null : DebugFileSearch.inRootOf(pid, path, file);
    if (visible && (isOfSystem(path) || file.size() > LARGEST_SPARE_COPY)) {
      worker.run(() -> hold(binary));
    } else {
      worker.run(() -> copy(binary, BinaryCache.Part.FILE));
    }
    if (debug != null) {
      worker.run(() -> copy(new Held(debug, identity, path), BinaryCache.Part.DEBUG_FILE));
    }
  }

  /** Keeps what a process had loaded of a binary. */
  void keep(byte[] image, FileIdentity identity, String path) {
    BinaryCache.Source source =
        target -> {
          Channels.newOutputStream(target).write(image);
          return true;
        };
    worker.run(() -> {
      try {
        BinaryCache.keep(identity, BinaryCache.Part.LOADED_IMAGE, image.length, source);
      } catch (IOException e) {
        warnOfLoss(path, e);
      }
    });
  }

  /** Waits for the copies, and closes every file. */
  void finish() {
    worker.run(() -> {
      while (!held.isEmpty()) {
        release(held.removeFirst());
      }
    });
    worker.finish();
  }

  private static boolean isOfSystem(String path) {
    for (String directory : SYSTEM_DIRECTORIES) {
      if (path.startsWith(directory)) {
        return true;
      }
    }
    return false;
  }

  private void hold(Held binary) {
    held.addLast(binary);
    if (held.size() > MOST_HELD) {
      release(held.removeFirst());
    }
  }

  /** The recorder may be killed, and a deleted file should not take up its space for long. */
  private void checkRegularly() {
    for (Iterator<Held> each = held.iterator(); each.hasNext(); ) {
      Held binary = each.next();
      if (!binary.file.isAt(binary.path)) {
        each.remove();
        release(binary);
      }
    }
    worker.runAfter(CHECK_MILLISECONDS, this::checkRegularly);
  }

  private void release(Held binary) {
    if (binary.file.isAt(binary.path)) {
      binary.file.close();
    } else {
      copy(binary, BinaryCache.Part.FILE);
    }
  }

  private void copy(Held binary, BinaryCache.Part part) {
    try (PinnedFile file = binary.file) {
      BinaryCache.keep(binary.identity, part, file.size(), file::copyTo);
    } catch (IOException e) {
      if (!binary.file.isAt(binary.path)) {
        warnOfLoss(binary.path, e);
      }
    }
  }

  /** Once is enough, since the cause is the same for every file. */
  private void warnOfLoss(String path, IOException cause) {
    if (!hasWarned) {
      hasWarned = true;
      diagnostics.warn(
          new FootfallException(path + ": cannot keep a copy", cause).getMessage()
              + "; its code may have no names: set PERF_BUILDID_DIR to a directory with room");
    }
  }
}
