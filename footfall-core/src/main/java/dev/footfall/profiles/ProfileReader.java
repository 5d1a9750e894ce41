package dev.footfall.profiles;

import static java.util.Objects.requireNonNull;

import dev.footfall.CodeSources;
import dev.footfall.ComparisonBasis;
import dev.footfall.FootfallException;
import dev.footfall.SampleSelection;
import dev.footfall.SortKey;
import dev.footfall.Warning;
import dev.footfall.internal.analysis.code.SourceFiles;
import dev.footfall.internal.analysis.compare.DiffOptions;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.report.ComparedRuns;
import dev.footfall.internal.analysis.report.ReportDetail;
import dev.footfall.internal.analysis.report.StackAnalysis;
import dev.footfall.internal.analysis.stacks.Positions;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.export.stacks.ReportStyle;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.facade.ReadSettings;
import dev.footfall.internal.facade.StackSettings;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.TimeDetail;
import dev.footfall.internal.symbols.SymbolPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads recordings, packs, merged profiles, {@code perf script} text, folded stacks and pprof
 * profiles. The options are named as {@code footfall report}'s. Not thread-safe.
 */
public final class ProfileReader {
  private static final int LONGEST_TITLE = 100;

  private final ReadSettings settings = new ReadSettings();
  private final StackSettings stacks = new StackSettings();
  private final ComparisonSettings comparison = new ComparisonSettings();
  private final List<Path> sourceDirs = new ArrayList<>();
  private List<SortKey> sort = ReportStyle.DEFAULT.sort();
  private @Nullable ProfileFormat format;
  private SampleWeight weight = SampleWeight.PERIOD;

  private boolean source;
  private boolean showArguments;
  private boolean lines;
  private boolean idle;
  private boolean keepSampleTimes;
  private boolean keepHotCode;

  /** A reader of all samples of the first event that has any, with inlined frames. */
  public ProfileReader() {}

  /** Also looks for code in these places, which must exist. May be repeated. */
  public ProfileReader sources(CodeSources places) {
    settings.add(places);
    return this;
  }

  /** Keeps only these samples. */
  public ProfileReader select(SampleSelection samples) {
    settings.add(samples);
    return this;
  }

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
    stacks.setFocus(function);
    return this;
  }

  /** Drops stacks with a function in whose name the pattern is found. */
  public ProfileReader ignore(Pattern function) {
    stacks.setIgnore(function);
    return this;
  }

  /**
   * Whether a runtime's plumbing is shown, such as an interpreter's loop or a call stub. By default
   * its cost goes to the frame that it serves.
   */
  public ProfileReader allFrames(boolean enabled) {
    stacks.setAllFrames(enabled);
    return this;
  }

  /**
   * Leaves out the frames in whose function's name the pattern is found. Their cost goes to their
   * callers. May be repeated.
   */
  public ProfileReader hide(Pattern function) {
    stacks.addHidden(function);
    return this;
  }

  /**
   * Leaves out the frames of other languages, as {@link #hide} does. May be repeated, to keep
   * several.
   *
   * @param name java, python, javascript, go, native or kernel
   * @throws IllegalArgumentException if it is none of those
   */
  public ProfileReader language(String name) {
    stacks.addLanguage(name);
    return this;
  }

  /**
   * Whether the repeated calls of a recursion are shown once. No function's cost changes. The
   * default is false.
   */
  public ProfileReader collapseRecursion(boolean enabled) {
    stacks.setCollapseRecursion(enabled);
    return this;
  }

  /** Whether each thread of a pool has its own tower. The default is false. */
  public ProfileReader eachThread(boolean enabled) {
    stacks.setEachThread(enabled);
    return this;
  }

  /** Says what a sample counts for. The default is {@link SampleWeight#PERIOD}. */
  public ProfileReader weight(SampleWeight kind) {
    weight = requireNonNull(kind);
    return this;
  }

  /** Whether inlined functions are frames of their own. The default is true. */
  public ProfileReader inline(boolean enabled) {
    stacks.setInline(enabled);
    return this;
  }

  /** Whether C++ and Rust names are demangled. The default is true. */
  public ProfileReader demangle(boolean enabled) {
    stacks.setDemangle(enabled);
    return this;
  }

  /** Whether written frames are told apart by source line. The default is false. */
  public ProfileReader lines(boolean enabled) {
    lines = enabled;
    return this;
  }

  /**
   * Whether the table, the tree, the viewer and a comparison of the event {@code wall} show the
   * time in which threads waited for work. The default is false. A profile's other formats always
   * have it.
   */
  public ProfileReader idle(boolean shown) {
    idle = shown;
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

  /** Whether those functions also keep their source text. The default is false. */
  public ProfileReader source(boolean enabled) {
    source = enabled;
    return this;
  }

  /** Also looks for source files in this directory, which must exist. May be repeated. */
  public ProfileReader sourceDir(Path directory) {
    SymbolPaths.requireDirectory(directory);
    sourceDirs.add(directory);
    return this;
  }

  /**
   * Keeps exactly what this format shows: every event for a page, and every time for Firefox. A
   * table, a tree and folded stacks need neither, nor addresses, nor lines unless those are asked
   * for, and so are faster. By default a profile suits every format, and is of one event.
   */
  public ProfileReader readFor(ProfileFormat wanted) {
    format = requireNonNull(wanted);
    return this;
  }

  /** Chooses the columns of {@link ProfileFormat#TOP}. The default is function and file. */
  public ProfileReader sort(List<SortKey> keys) {
    sort = Arguments.some("column", keys);
    return this;
  }

  /**
   * Whether a comparison allows for a change in the machine's speed, and compares excerpts by
   * share. The default is true. With false it takes the weights as they are.
   */
  public ProfileReader normalize(boolean enabled) {
    comparison.setNormalize(enabled);
    return this;
  }

  /**
   * Has a comparison go by {@link ComparisonBasis#SHARE}. By default it does if a recording has
   * only a part of its program's run, as one of a running service has. It undoes {@link #work}.
   */
  public ProfileReader byShare() {
    comparison.setByShare();
    return this;
  }

  /**
   * Has a comparison go by {@link ComparisonBasis#UNIT_OF_WORK}. Each list has the units, such as
   * requests, of each run of its side, or one number for all of them. It undoes {@link #byShare}.
   *
   * @throws IllegalArgumentException if a list is empty, or a number is not above 0
   */
  public ProfileReader work(List<? extends Number> before, List<? extends Number> after) {
    comparison.setWork(before, after);
    return this;
  }

  /**
   * Whether {@link #read(RecordingResult)} puts a command's arguments in the title, which otherwise
   * names only its program. The default is false.
   */
  public ProfileReader showArguments(boolean enabled) {
    showArguments = enabled;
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
    CallContext context = settings.newCall();
    RecordingReader reader = settings.newReader(context.diagnostics());
    StackReport report = context.read(() -> analyse(reader, files));
    return profile(report.title(), report, context);
  }

  /** Reads what was just recorded. Its title and warnings name the target, and not the file. */
  public Profile read(RecordingResult recording) {
    Path file = recording.file();
    String target = recording.target();
    CallContext context = settings.newCall();
    RecordingReader reader = settings.newReader(new Diagnostics());
    StackReport report =
        context.read(() -> {
          StackReport read = analyse(reader, List.of(file));
          for (Warning each : reader.diagnostics().messages()) {
            context
                .diagnostics()
                .add(each.severity(), each.text().replace(file + ":", target + ":"));
          }
          return read;
        });
    String title = showArguments ? recording.targetWithArguments() : target;
    return profile(
        title.length() <= LONGEST_TITLE ? title : title.substring(0, LONGEST_TITLE) + "...",
        report,
        context);
  }

  /** As {@link #compare(List, List)}, with one run on each side. */
  public ProfileComparison compare(Path before, Path after) {
    return compare(List.of(before), List.of(after));
  }

  /**
   * Tells whether the same work got more costly, and where. Each input is one run, and repeated
   * runs show their own noise.
   *
   * @throws FootfallException if one cannot be read, or has no samples
   * @throws IllegalArgumentException if a side is empty, or {@link #work} is for other runs
   */
  public ProfileComparison compare(List<Path> before, List<Path> after) {
    List<Path> earlier = Arguments.some("earlier run", before);
    List<Path> later = Arguments.some("later run", after);
    DiffOptions how = comparison.optionsFor(earlier, later, lines);
    CallContext context = settings.newCall();
    ComparedRuns runs =
        new ComparedRuns(settings.newReader(context.diagnostics()), stackOptions(), how, idle);
    return new ProfileComparison(context.read(() -> runs.compare(earlier, later)), context);
  }

  private StackOptions stackOptions() {
    return stacks.options(settings.filter(), weight, settings.jitTiers());
  }

  private StackReport analyse(RecordingReader reader, List<Path> inputs) {
    return StackAnalysis.report(reader, inputs, stackOptions(), detail());
  }

  private Profile profile(String title, StackReport report, CallContext context) {
    return new Profile(
        new StackReport(
            title, report.profiles(), report.leads(), report.listings(), context.jobWarnings()),
        new ReportStyle(lines, sort, Integer.MAX_VALUE, null, idle),
        context);
  }

  private ReportDetail detail() {
    SourceFiles sources = source ? new SourceFiles(List.copyOf(sourceDirs)) : null;
    if (format == null) {
      TimeDetail times = keepSampleTimes ? TimeDetail.EXACT : TimeDetail.SLICES;
      return new ReportDetail(times, true, ReportDetail.Events.LEADING, keepHotCode, sources);
    }
    Positions positions = lines || sort.contains(SortKey.LINE) ? Positions.KEPT : Positions.DROPPED;
    return switch (format) {
      case HTML -> ReportDetail.forViewer(keepHotCode, sources);
      case FIREFOX -> ReportDetail.EVERY_SAMPLE;
      case PPROF -> ReportDetail.BY_THREAD.withLeadingEvents();
      case TOP ->
          (sort.contains(SortKey.THREAD) ? ReportDetail.BY_THREAD : ReportDetail.BY_COMMAND)
              .withLeadingEvents()
              .with(positions);
      case TREE, FOLDED -> ReportDetail.BY_COMMAND.with(positions);
    };
  }
}
