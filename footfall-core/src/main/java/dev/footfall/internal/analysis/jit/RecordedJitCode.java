package dev.footfall.internal.analysis.jit;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.jitdump.CodeHistory;
import dev.footfall.internal.pack.Pack;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.internal.symbols.SymbolPaths;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The generated code of one recording. */
public final class RecordedJitCode {

  private final List<JitFile> files = new ArrayList<>();
  private final Doubts doubts = new Doubts();

  private RecordedJitCode() {}

  /** Finds the recording's dumps and perf maps, in its pack if it has one, and adds their code. */
  public static RecordedJitCode addTo(
      CodeImageBuilder image,
      PerfData recording,
      JitOptions options,
      SymbolPaths paths,
      DumpDirectories directories,
      @Nullable Pack pack,
      Diagnostics diagnostics) {
    RecordedJitCode code = new RecordedJitCode();
    JitTraces traces = new JitTraces(recording);
    DumpPlaces places = new DumpPlaces(recording.name(), paths, directories);
    List<FoundDump> dumps = new DumpFinder(traces, places, diagnostics).find(options.files(), pack);
    // Maps come first, so that a dump, which knows more, lies over a map of the same code.
    dumps.sort((a, b) -> Boolean.compare(isMap(b), isMap(a)));
    for (FoundDump found : dumps) {
      CodeHistory history = Runtimes.historyOf(found.dump(), diagnostics);
      new DumpLoader(found, traces, image, options.separateTiers()).load(history.events());
      if (found.file() != null) {
        code.files.add(new JitFile(found.process().pid, found.dump().content()));
      }
      code.doubts.add(found, history.events());
    }
    return code;
  }

  /** The dumps and perf maps that were used, and are not inside the recording. */
  public List<JitFile> files() {
    return List.copyOf(files);
  }

  /** Where time cannot decide which function an address held. */
  public Doubts doubts() {
    return doubts;
  }

  private static boolean isMap(FoundDump found) {
    return found.dump().header().format() == JitFormat.PERF_MAP;
  }
}
