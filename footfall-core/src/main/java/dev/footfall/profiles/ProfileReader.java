package dev.footfall.profiles;

import dev.footfall.internal.analysis.jit.JitOptions;
import dev.footfall.internal.analysis.recording.ReadOptions;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.recording.TimeRange;
import dev.footfall.internal.analysis.report.ReportDetail;
import dev.footfall.internal.analysis.report.StackAnalysis;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.analysis.stacks.Weight;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.export.stacks.ReportStyle;
import dev.footfall.internal.model.stacks.TimeDetail;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.symbols.SymbolPaths;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads recordings with options, which are named as {@code footfall report}'s. Not thread-safe. */
public final class ProfileReader {
  private final List<Path> symbolDirs = new ArrayList<>();
  private final List<Path> jitFiles = new ArrayList<>();
  private final Set<Integer> pids = new HashSet<>();
  private final Set<Integer> tids = new HashSet<>();
  private final Set<String> commands = new HashSet<>();
  private final List<TimeRange> times = new ArrayList<>();
  private @Nullable Path symfs;
  private @Nullable Path kallsyms;
  private @Nullable String event;
  private @Nullable Pattern focus;
  private @Nullable Pattern ignore;
  private Weight weight = Weight.PERIOD;
  private boolean inline = true;
  private boolean demangle = true;
  private boolean lines;
  private boolean keepSampleTimes;
  private boolean keepHotCode;
  private boolean jitTiers;
  private int threads = Parallel.defaultThreads();

  /** A reader of all samples of the first event that has any, with inlined frames. */
  public ProfileReader() {}

  /** Also looks in this directory for binaries and debug files. May be repeated. */
  public ProfileReader symbolDir(Path directory) {
    symbolDirs.add(directory);
    return this;
  }

  /** Looks first in this copy of the recorded machine's file system. */
  public ProfileReader symfs(Path directory) {
    symfs = directory;
    return this;
  }

  /** Names kernel code from this copy of the recorded machine's {@code /proc/kallsyms}. */
  public ProfileReader kallsyms(Path file) {
    kallsyms = file;
    return this;
  }

  /**
   * Uses this JIT dump or perf map for its process, instead of looking for one. May be repeated.
   */
  public ProfileReader jit(Path file) {
    jitFiles.add(file);
    return this;
  }

  /** Whether the compilations of a JIT's function are kept apart. The default is false. */
  public ProfileReader jitTiers(boolean enabled) {
    jitTiers = enabled;
    return this;
  }

  /** Reads the samples of this event. */
  public ProfileReader event(String name) {
    event = name;
    return this;
  }

  /** Keeps only this process. May be repeated, to keep several. */
  public ProfileReader pid(int pid) {
    pids.add(pid);
    return this;
  }

  /** Keeps only this thread. May be repeated, to keep several. */
  public ProfileReader tid(int tid) {
    tids.add(tid);
    return this;
  }

  /** Keeps only threads with this name. May be repeated, to keep several. */
  public ProfileReader command(String name) {
    commands.add(name);
    return this;
  }

  /** Keeps only samples between two readings of the recording's clock. May be repeated. */
  public ProfileReader time(Duration start, Duration end) {
    times.add(new TimeRange(start.toNanos(), end.toNanos(), false));
    return this;
  }

  /** Keeps only stacks with a function in whose name the pattern is found. */
  public ProfileReader focus(Pattern function) {
    focus = function;
    return this;
  }

  /** Drops stacks with a function in whose name the pattern is found. */
  public ProfileReader ignore(Pattern function) {
    ignore = function;
    return this;
  }

  /** Weighs every sample as 1, instead of by the number of events that it stands for. */
  public ProfileReader weighBySamples() {
    weight = Weight.SAMPLES;
    return this;
  }

  /**
   * Weighs every sample of a Dart allocation profile by the size of its object. Reading any other
   * recording then fails.
   */
  public ProfileReader weighByBytes() {
    weight = Weight.BYTES;
    return this;
  }

  /** Whether inlined functions are frames of their own. The default is true. */
  public ProfileReader inline(boolean enabled) {
    inline = enabled;
    return this;
  }

  /** Whether C++ and Rust names are demangled. The default is true. */
  public ProfileReader demangle(boolean enabled) {
    demangle = enabled;
    return this;
  }

  /** Whether written frames are told apart by source line. The default is false. */
  public ProfileReader lines(boolean enabled) {
    lines = enabled;
    return this;
  }

  /**
   * Whether each sample keeps its own time, for {@link ProfileFormat#FIREFOX}. By default times are
   * rounded to a few hundred slices, so that memory does not grow with the number of samples.
   */
  public ProfileReader keepSampleTimes(boolean enabled) {
    keepSampleTimes = enabled;
    return this;
  }

  /**
   * Whether the hottest functions are disassembled, for {@link ProfileFormat#HTML}. The default is
   * false.
   */
  public ProfileReader keepHotCode(boolean enabled) {
    keepHotCode = enabled;
    return this;
  }

  /** Works on this many threads. The default is one for each core; the result is the same. */
  public ProfileReader threads(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("threads must be at least 1, not " + count);
    }
    threads = count;
    return this;
  }

  /**
   * Reads and merges recordings.
   *
   * @throws dev.footfall.FootfallException if one is missing or is no recording
   */
  public Profile read(Path... recordings) {
    if (recordings.length == 0) {
      throw new IllegalArgumentException("no recording was given");
    }
    JitOptions jit = new JitOptions(jitFiles, jitTiers);
    ReadOptions sources =
        new ReadOptions(new SymbolPaths(symfs, symbolDirs), kallsyms, jit, threads);
    SampleFilter filter = new SampleFilter(event, pids, tids, commands, times);
    StackOptions stacks = new StackOptions(filter, focus, ignore, weight, inline, demangle);
    ReportDetail detail =
        new ReportDetail(
            keepSampleTimes ? TimeDetail.EXACT : TimeDetail.SLICES, false, keepHotCode, null);
    return new Profile(
        StackAnalysis.report(
            new RecordingReader(sources, new Diagnostics()), List.of(recordings), stacks, detail),
        ReportStyle.DEFAULT.withLines(lines));
  }
}
