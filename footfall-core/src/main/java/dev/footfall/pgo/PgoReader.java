package dev.footfall.pgo;

import dev.footfall.internal.analysis.jit.JitOptions;
import dev.footfall.internal.analysis.pgo.CountReader;
import dev.footfall.internal.analysis.pgo.CountsBase;
import dev.footfall.internal.analysis.pgo.ProfileBuilder;
import dev.footfall.internal.analysis.pgo.Target;
import dev.footfall.internal.analysis.recording.ReadOptions;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.symbols.SymbolPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads samples of one binary, with options named as {@code footfall pgo}'s. Not thread-safe. */
public final class PgoReader {
  private final Path binary;
  private final List<Path> dataAccess = new ArrayList<>();
  private final List<Path> symbolDirs = new ArrayList<>();
  private final Set<Integer> pids = new HashSet<>();
  private @Nullable Path debugBinary;
  private @Nullable String event;
  private boolean vtables = true;
  private int threads = Parallel.defaultThreads();

  /** A reader for the program, shared library or vmlinux that the profile is for. */
  public PgoReader(Path binary) {
    this.binary = binary;
  }

  /** Takes the binary's debug information from this file, instead of looking for it. */
  public PgoReader debugBinary(Path file) {
    debugBinary = file;
    return this;
  }

  /** Also looks in this directory for debug files. May be repeated. */
  public PgoReader symbolDir(Path directory) {
    symbolDirs.add(directory);
    return this;
  }

  /** Adds the load samples of a recording or of {@code perf report -D} text. May be repeated. */
  public PgoReader dataAccess(Path file) {
    dataAccess.add(file);
    return this;
  }

  /** Counts only this process. May be repeated. */
  public PgoReader pid(int pid) {
    pids.add(pid);
    return this;
  }

  /** Counts the code that ran from this event's samples alone. */
  public PgoReader event(String name) {
    event = name;
    return this;
  }

  /** Whether LLVM's formats hold vtable counts, which need LLVM 22. The default is true. */
  public PgoReader vtables(boolean enabled) {
    vtables = enabled;
    return this;
  }

  /** Works on this many threads. The default is one for each core; the result is the same. */
  public PgoReader threads(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("threads must be at least 1, not " + count);
    }
    threads = count;
    return this;
  }

  /** As {@link #read(List)}. */
  public PgoProfile read(Path... inputs) {
    return read(List.of(inputs));
  }

  /**
   * Merges recordings, {@code perf script} texts and texts of counts.
   *
   * @throws dev.footfall.FootfallException if one cannot be read, or none has samples in the binary
   */
  public PgoProfile read(List<Path> inputs) {
    Diagnostics diagnostics = new Diagnostics();
    ReadOptions options =
        new ReadOptions(new SymbolPaths(null, symbolDirs), null, JitOptions.DEFAULT, threads);
    RecordingReader reader = new RecordingReader(options, diagnostics);
    Target target = new Target(reader.locator().open(binary, debugBinary));
    SampleFilter filter = new SampleFilter(event, Set.copyOf(pids), Set.of(), Set.of(), List.of());
    CountReader counts = new CountReader(target, reader, filter);
    inputs.forEach(input -> counts.add(input, CountsBase.LIKELY_LINK_TIME));
    dataAccess.forEach(counts::addLoads);
    ProfileBuilder profiles = new ProfileBuilder(target, counts.finish(), threads, diagnostics);
    return new PgoProfile(profiles, vtables, diagnostics);
  }
}
