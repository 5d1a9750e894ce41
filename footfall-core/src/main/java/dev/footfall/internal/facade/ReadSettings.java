package dev.footfall.internal.facade;

import static java.util.Objects.requireNonNull;

import dev.footfall.CodeSources;
import dev.footfall.SampleSelection;
import dev.footfall.internal.analysis.jit.JitOptions;
import dev.footfall.internal.analysis.recording.ReadOptions;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.recording.TimeRange;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.symbols.SymbolPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that the library's readers have in common, checked as they are set. */
public final class ReadSettings {
  private final List<Path> symbolDirs = new ArrayList<>();
  private final List<Path> jitFiles = new ArrayList<>();
  private final Set<Integer> pids = new HashSet<>();
  private final Set<Integer> tids = new HashSet<>();
  private final Set<String> commands = new HashSet<>();
  private final Set<String> cgroups = new HashSet<>();
  private final Set<String> containers = new HashSet<>();
  private final Set<Integer> cpus = new HashSet<>();
  private final List<TimeRange> times = new ArrayList<>();
  private @Nullable Path symfs;
  private @Nullable Path kallsyms;
  private @Nullable String event;
  private boolean jitTiers;
  private boolean strict;
  private int threads = Parallel.defaultThreads();

  public void addSymbolDir(Path directory) {
    symbolDirs.add(requireNonNull(directory));
  }

  public void setSymfs(Path directory) {
    symfs = requireNonNull(directory);
  }

  public void setKallsyms(Path file) {
    kallsyms = requireNonNull(file);
  }

  public void addJit(Path file) {
    jitFiles.add(requireNonNull(file));
  }

  public boolean jitTiers() {
    return jitTiers;
  }

  public void setJitTiers(boolean enabled) {
    jitTiers = enabled;
  }

  public void setEvent(String name) {
    event = requireNonNull(name);
  }

  public void addPid(long pid) {
    pids.add(Arguments.id(pid));
  }

  public void addTid(long tid) {
    tids.add(Arguments.id(tid));
  }

  public void addCommand(String name) {
    commands.add(requireNonNull(name));
  }

  public void addTime(long start, long end) {
    if (start < 0 || end < start) {
      throw new IllegalArgumentException("from " + start + " to " + end + " is no time range");
    }
    times.add(new TimeRange(start, end, false));
  }

  public void setThreads(int count) {
    threads = (int) Arguments.positive("the number of threads", count);
  }

  public void setStrict(boolean enabled) {
    strict = enabled;
  }

  public void add(CodeSources places) {
    symbolDirs.addAll(places.symbolDirs());
    jitFiles.addAll(places.jitFiles());
    symfs = places.symfs().orElse(symfs);
    kallsyms = places.kallsyms().orElse(kallsyms);
    jitTiers |= places.jitTiers();
    options().requirePlaces();
  }

  public void add(SampleSelection samples) {
    event = samples.event().orElse(event);
    for (long pid : samples.pids()) {
      pids.add(Arguments.recordedId(pid));
    }
    for (long tid : samples.tids()) {
      tids.add(Arguments.recordedId(tid));
    }
    commands.addAll(samples.comms());
    cpus.addAll(samples.cpus());
    cgroups.addAll(samples.cgroups());
    containers.addAll(samples.containers());
    for (String range : samples.times()) {
      times.addAll(Arguments.parsed(() -> TimeRange.parse(range)));
    }
  }

  public int threads() {
    return threads;
  }

  public SampleFilter filter() {
    return new SampleFilter(
        event,
        Set.copyOf(pids),
        Set.copyOf(tids),
        Set.copyOf(commands),
        List.copyOf(times),
        Set.copyOf(cpus),
        Set.copyOf(cgroups),
        Set.copyOf(containers));
  }

  public CallContext newCall() {
    return new CallContext(strict);
  }

  /** A reader for one call. Fails if a place to look is missing. */
  public RecordingReader newReader(Diagnostics diagnostics) {
    ReadOptions options = options();
    options.requirePlaces();
    return new RecordingReader(options, diagnostics);
  }

  private ReadOptions options() {
    return new ReadOptions(
        new SymbolPaths(symfs, symbolDirs), kallsyms, new JitOptions(jitFiles, jitTiers), threads);
  }
}
