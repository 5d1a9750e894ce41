package dev.footfall.internal.runtime.v8;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.runtime.RuntimeBinaries;
import dev.footfall.internal.symbols.live.LiveMapping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the binaries that have V8, whatever their names, and reads each of them once. */
final class Engines {
  /** V8 alone has more code than this, and few other binaries have. */
  private static final long SMALLEST_TEXT = 16 << 20;

  private final RuntimeBinaries<Engine> binaries = new RuntimeBinaries<>(Engine::in);

  /** Containers may have different ones at one path. */
  private final Map<String, List<Engine>> byPath = new HashMap<>();

  /** The engine that a command is going to run, if that can be told. */
  @Nullable Engine readAhead(Invocation command) {
    return binaries.readAhead(command.interpreter(V8Runtime::isEngine).real(), "libnode.so");
  }

  /** Null unless the mapping is of a binary that has V8. */
  @Nullable Engine of(MmapRecord mapping, long time) {
    String path = mapping.path();
    // The name finds one whose text has been moved to huge pages.
    boolean mayHaveIt = mapping.size() >= SMALLEST_TEXT || V8Runtime.isEngine(Text.baseName(path));
    if (!mayHaveIt || !path.startsWith("/") || AnonymousMemory.isNamedBy(path)) {
      return null;
    }
    LiveMapping live = LiveMapping.of(mapping, time, 0);
    try {
      Engine engine = binaries.of(live);
      if (engine != null) {
        List<Engine> ofPath = byPath.computeIfAbsent(live.path(), _ -> new ArrayList<>());
        ofPath.removeIf(engine::hasBuiltinsOf);
        ofPath.add(engine);
      }
      return engine;
    } catch (FootfallException unreadable) {
      // The report says what is wrong with the file.
      return null;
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
