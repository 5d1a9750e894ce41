package dev.footfall.profiles;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.report.ReportDetail;
import dev.footfall.internal.analysis.report.StackAnalysis;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.bytes.FilesInUse;
import dev.footfall.internal.export.stacks.ReportStyle;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.ReadSettings;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.TimeDetail;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads recordings, packs, {@code perf script} text, folded stacks and pprof profiles. The options
 * are named as {@code footfall report}'s. Not thread-safe.
 */
public final class ProfileReader {
  private final ReadSettings settings = new ReadSettings();
  private @Nullable Pattern focus;
  private @Nullable Pattern ignore;
  private SampleWeight weight = SampleWeight.PERIOD;
  private boolean inline = true;
  private boolean demangle = true;
  private boolean lines;
  private boolean keepSampleTimes;
  private boolean keepHotCode;

  /** A reader of all samples of the first event that has any, with inlined frames. */
  public ProfileReader() {}

  /** Also looks in this directory for binaries and debug files. May be repeated. */
  public ProfileReader symbolDir(Path directory) {
    settings.addSymbolDir(directory);
    return this;
  }

  /** Looks first in this copy of the recorded machine's file system. */
  public ProfileReader symfs(Path directory) {
    settings.setSymfs(directory);
    return this;
  }

  /** Names kernel code from this copy of the recorded machine's {@code /proc/kallsyms}. */
  public ProfileReader kallsyms(Path file) {
    settings.setKallsyms(file);
    return this;
  }

  /**
   * Uses this JIT dump or perf map for its process, instead of looking for one. May be repeated.
   */
  public ProfileReader jit(Path file) {
    settings.addJit(file);
    return this;
  }

  /** Whether the compilations of a JIT's function are kept apart. The default is false. */
  public ProfileReader jitTiers(boolean enabled) {
    settings.setJitTiers(enabled);
    return this;
  }

  /** Reads the samples of this event. */
  public ProfileReader event(String name) {
    settings.setEvent(name);
    return this;
  }

  /** Keeps only this process. May be repeated, to keep several. */
  public ProfileReader pid(long pid) {
    settings.addPid(pid);
    return this;
  }

  /** Keeps only this thread. May be repeated, to keep several. */
  public ProfileReader tid(long tid) {
    settings.addTid(tid);
    return this;
  }

  /** Keeps only threads with this name. May be repeated, to keep several. */
  public ProfileReader comm(String name) {
    settings.addCommand(name);
    return this;
  }

  /**
   * Keeps only samples between two readings of the recording's clock, in nanoseconds and both
   * included. For footfall's own recordings that is {@link System#nanoTime}. May be repeated.
   */
  public ProfileReader time(long start, long end) {
    settings.addTime(start, end);
    return this;
  }

  /** Keeps only stacks with a function in whose name the pattern is found. */
  public ProfileReader focus(Pattern function) {
    focus = requireNonNull(function);
    return this;
  }

  /** Drops stacks with a function in whose name the pattern is found. */
  public ProfileReader ignore(Pattern function) {
    ignore = requireNonNull(function);
    return this;
  }

  /** Says what a sample counts for. The default is {@link SampleWeight#PERIOD}. */
  public ProfileReader weight(SampleWeight kind) {
    weight = requireNonNull(kind);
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
    settings.setThreads(count);
    return this;
  }

  /** Whether a damaged input is a failure instead of a warning. The default is false. */
  public ProfileReader strict(boolean enabled) {
    settings.setStrict(enabled);
    return this;
  }

  /** As {@link #read(List)}. */
  public Profile read(Path... inputs) {
    return read(List.of(inputs));
  }

  /**
   * Reads one or more inputs, and merges them.
   *
   * @throws FootfallException if one is missing or of another kind, or lacks the event
   */
  public Profile read(List<Path> inputs) {
    List<Path> files = Arguments.some("input", inputs);
    StackOptions stacks =
        new StackOptions(settings.filter(), focus, ignore, weight, inline, demangle);
    ReportDetail detail =
        new ReportDetail(
            keepSampleTimes ? TimeDetail.EXACT : TimeDetail.SLICES, true, false, keepHotCode, null);
    RecordingReader reader = settings.newReader();
    FilesInUse read = new FilesInUse();
    StackReport report =
        read.collectDuring(() -> StackAnalysis.report(reader, files, stacks, detail));
    return new Profile(
        report, ReportStyle.DEFAULT.withLines(lines), settings.warningsOf(reader).get(), read);
  }
}
