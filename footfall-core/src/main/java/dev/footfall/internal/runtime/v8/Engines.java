package dev.footfall.internal.runtime.v8;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.linux.PinnedFile;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.symbols.live.LiveFiles;
import dev.footfall.internal.symbols.live.LiveMapping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the binaries that have V8, whatever their names, and reads each of them once. */
final class Engines {
  /** V8 alone has more code than this, and few other binaries have. */
  private static final long SMALLEST_TEXT = 16 << 20;

  private static final int MOST_FILES = 1024;

  private final Map<String, Optional<Engine>> byIdentity = new HashMap<>();

  /** Containers may have different ones at one path. */
  private final Map<String, List<Engine>> byPath = new HashMap<>();

  /** Null unless the mapping is of a binary that has V8. */
  @Nullable Engine of(MmapRecord mapping, long time) {
    String path = mapping.path();
    // The name finds one whose text has been moved to huge pages.
    boolean mayHaveIt = mapping.size() >= SMALLEST_TEXT || V8Runtime.isEngine(Text.baseName(path));
    if (!mayHaveIt || !path.startsWith("/") || AnonymousMemory.isNamedBy(path)) {
      return null;
    }
    LiveMapping live = LiveMapping.of(mapping, time, 0);
    try (PinnedFile file = LiveFiles.open(live, List.of())) {
      String identity = file != null ? file.version() : live.buildId();
      String key = identity == null ? null : identity.concat(live.path());
      Optional<Engine> known = key == null ? null : byIdentity.get(key);
      if (known == null) {
        known = Optional.ofNullable(read(file, live));
        remember(key, live.path(), known);
      }
      return known.orElse(null);
    } catch (FootfallException unreadable) {
      // The report says what is wrong with the file.
      return null;
    }
  }

  private static @Nullable Engine read(@Nullable PinnedFile file, LiveMapping mapping) {
    if (file != null) {
      return file.<@Nullable Engine>read(content -> Engine.in(ElfFile.parse(content)));
    }
    ElfFile loaded = LiveFiles.binaryOf(mapping);
    if (loaded == null) {
      throw new FootfallException(mapping.path() + ": cannot be read");
    }
    return Engine.in(loaded);
  }

  private void remember(@Nullable String key, String path, Optional<Engine> engine) {
    if (byIdentity.size() >= MOST_FILES) {
      byIdentity.clear();
    }
    if (key != null) {
      byIdentity.put(key, engine);
    }
    if (engine.isPresent()) {
      List<Engine> ofPath = byPath.computeIfAbsent(path, _ -> new ArrayList<>());
      ofPath.removeIf(engine.get()::hasBuiltinsOf);
      ofPath.add(engine.get());
    }
  }

  boolean mayBeBuiltin(String path, long offset) {
    for (Engine engine : byPath.getOrDefault(path, List.of())) {
      if (offset >= engine.builtinsStart && offset < engine.builtinsEnd) {
        return true;
      }
    }
    return false;
  }
}
