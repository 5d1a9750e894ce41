package dev.footfall.internal.analysis.pgo.counting;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.report.ReportDetail;
import dev.footfall.internal.analysis.report.StackAnalysis;
import dev.footfall.internal.analysis.stacks.FrameOptions;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.analysis.trace.TraceCounts;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.analysis.trace.TraceOptions;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.LlvmSettings;
import dev.footfall.internal.model.branches.NamedContexts;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.perfdata.script.PerfScript;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.profiles.SampleWeight;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Adds inputs of every kind up to the {@link BinaryCounts} of one binary. Not thread-safe. */
public final class CountReader {
  private static final String EMULATED_LOADS = "vtable-loads";

  private final ProfiledBinary target;
  private final RecordingReader reader;
  private final SampleFilter filter;
  private final LlvmSettings settings;
  private final BinaryCounts counts;

  /** The part of the counts that texts gave under the names of its callers. */
  private final NamedContexts named = new NamedContexts();

  /** For each input that added nothing, a message that says why. */
  private final List<String> emptyInputs = new ArrayList<>();

  private final List<Path> inputs = new ArrayList<>();
  private boolean hasChosenLoads;

  public CountReader(
      ProfiledBinary target, RecordingReader reader, SampleFilter filter, LlvmSettings settings) {
    this.settings = settings;
    this.target = target;
    this.reader = reader;
    this.filter = filter;
    counts = new BinaryCounts(FileIdentity.of(target.binary().elf()));
  }

  /** Adds a recording, a merged profile, a {@code perf script} text or a text of counts. */
  public void add(Path input, CountsBase base) {
    read(input, base);
    inputs.add(input);
  }

  /** Adds the load samples of a recording or of a {@code perf report -D} text, and nothing else. */
  public void addLoads(Path input) {
    read(input, null);
  }

  /** The sum of the inputs. Fails with the cause if none of them ran the binary's code. */
  public BinaryCounts finish() {
    boolean ranCode = !counts.branches.isEmpty() || counts.hits.size() > 0;
    if (counts.isEmpty() || (!ranCode && !emptyInputs.isEmpty())) {
      throw new FootfallException(
          emptyInputs.isEmpty()
              ? target.name() + ": there are no samples in it"
              : emptyInputs.getFirst());
    }
    emptyInputs.forEach(reader.diagnostics()::warn);
    return counts;
  }

  /** Whether the user sampled loads on purpose. Emulated branches bring theirs unasked. */
  public boolean hasChosenLoads() {
    return hasChosenLoads;
  }

  /** Reads the inputs again, for their call stacks. */
  public StackProfile stacks() {
    for (Path input : inputs) {
      if (!Files.isRegularFile(input) && !Files.isDirectory(input)) {
        throw new FootfallException(
            input + ": must be read twice for its call stacks; save it to a file first");
      }
    }
    StackOptions options =
        new StackOptions(
            filter, null, null, SampleWeight.SAMPLES, true, false, FrameOptions.DEFAULT, false);
    return StackAnalysis.report(reader, inputs, options, ReportDetail.BY_COMMAND).profile();
  }

  public NamedContexts named() {
    return named;
  }

  /** With no {@code base}, only loads are wanted. */
  private void read(Path path, @Nullable CountsBase base) {
    boolean loadsOnly = base == null;
    Input input = Input.open(path, reader.diagnostics());
    if (input.kind().isRecording()) {
      add(reader.read(input), loadsOnly);
    } else if (input.kind() == InputKind.MERGE) {
      addMerge(input, loadsOnly);
    } else if (input.kind() == InputKind.SCRIPT_TEXT) {
      addScript(input.content(), loadsOnly);
    } else if (input.kind() == InputKind.RAW_TRACE && !loadsOnly) {
      addTrace(TraceInput.read(reader, input, TraceOptions.NONE.orElse(target.binary().path())));
    } else if (input.kind() == InputKind.BRANCH_COUNTS && base != null) {
      filter.require(input.name(), Set.of());
      addCounts(input.content(), base);
    } else if (input.kind() == InputKind.ELF) {
      throw new FootfallException(
          input.name() + ": is an ELF file, not a recording; name it with --binary");
    } else {
      throw input.isNot(
          loadsOnly
              ? "a perf.data recording, or its text, with the addresses of loads"
              : "a perf.data recording, perf script text, a trace or branch counts");
    }
  }

  private void addScript(Bytes text, boolean loadsOnly) {
    PerfScript script = new PerfScript(text, reader.options().threads(), reader.diagnostics());
    ScriptFeeder samples = new ScriptFeeder(script, target, reader, filter);
    BinaryMappings mapped = new BinaryMappings(target, text.name(), samples.image());
    long loads = counts.loadSamples;
    merge(samples.count(counters(mapped, samples.image())), mapped, loadsOnly);
    hasChosenLoads |= counts.loadSamples > loads;
  }

  private void addMerge(Input input, boolean loadsOnly) {
    MergedBranches merged =
        new MergedBranches(
            input.name(), MergeFile.read(input.content()), target, settings, reader.diagnostics());
    merged.require(filter);
    BinaryCounts own = merged.counts(counts.binary, loadsOnly);
    if (take(own, merged::whyNothing)) {
      merged.warnOfGaps();
      hasChosenLoads |= own.loadSamples > 0 && (loadsOnly || merged.hasChosenLoads());
    }
  }

  private void addTrace(TraceInput trace) {
    BranchCounts exact = TraceCounts.of(target.binary(), target::is, trace, filter);
    if (exact.isEmpty()) {
      emptyInputs.add(trace.trace().name() + ": none of its decoded flow lies in " + target.name());
    }
    counts.traced = true;
    counts.branches.addAll(exact); // decoded from the code itself, so it needs no check
  }

  private void add(Recording recording, boolean loadsOnly) {
    if (!loadsOnly && TraceInput.isChosen(recording, filter)) {
      addTrace(TraceInput.of(recording, reader.options().threads()));
      return;
    }
    BinaryMappings mapped = new BinaryMappings(target, recording.name(), recording.image());
    RecordingFeeder samples = new RecordingFeeder(recording, filter, loadsOnly);
    long loads = counts.loadSamples;
    merge(
        samples.count(reader.options().threads(), counters(mapped, recording.image())),
        mapped,
        loadsOnly);
    hasChosenLoads |= counts.loadSamples > loads && (loadsOnly || !hasEmulatedLoads(recording));
  }

  static boolean hasEmulatedLoads(Recording recording) {
    return recording.data().events().stream()
        .anyMatch(event -> event.name().equals(EMULATED_LOADS));
  }

  private Supplier<SampleCounter> counters(BinaryMappings mapped, CodeImage image) {
    return () -> new SampleCounter(target, image, mapped.trustsUnmapped(), settings);
  }

  private void merge(List<SampleCounter> counters, BinaryMappings mapped, boolean loadsOnly) {
    SampleCounter all = counters.getFirst();
    counters.subList(1, counters.size()).forEach(all::addAll);
    BinaryCounts input = new BinaryCounts(counts.binary);
    input.loads.addAll(all.loads);
    input.loadSamples = all.loadSamples;
    if (!loadsOnly) {
      all.checkInto(input);
    }
    if (take(input, () -> mapped.whyNothing(input, loadsOnly))) {
      mapped.warnOfDoubts(input, reader.diagnostics());
    }
  }

  /** Adds an input's counts, and returns true, if they are of this build. */
  private boolean take(BinaryCounts input, Supplier<String> whyNothing) {
    if (input.isEmpty() || input.isOfAnotherBuild()) {
      emptyInputs.add(whyNothing.get());
      counts.samples = PairCounts.sum(counts.samples, input.samples);
      counts.drop(
          input.isEmpty() ? BinaryCounts.Drop.ELSEWHERE : BinaryCounts.Drop.MISFIT, input.samples);
      return false;
    }
    counts.addAll(input);
    return true;
  }

  /** These were checked when they were counted, so only what is not in the binary is dropped. */
  private void addCounts(Bytes text, CountsBase base) {
    CountsText written = CountsText.read(text, reader.diagnostics());
    long offsetBase = target.offsetBase(settings);
    long shift = base.shiftFor(written.counts, offsetBase, target);
    if (shift == 0
        ? base == CountsBase.LIKELY_OFFSETS && offsetBase != 0
        : base == CountsBase.LIKELY_LINK_TIME) {
      reader
          .diagnostics()
          .note(
              text.name()
                  + ": read as "
                  + (shift == 0 ? "link-time addresses" : "offsets")
                  + ", which fit the code better; --use-offset=true or =false decides");
    }
    BinaryCounts input = new BinaryCounts(counts.binary);
    BranchCheck.copyWithin(written.counts.shifted(shift), target.code(), input);
    if (input.branches.isEmpty() || input.isOfAnotherBuild()) {
      emptyInputs.add(
          text.name()
              + ": its counts do not fit the code of "
              + target.name()
              + "; give the binary that was profiled");
    } else {
      if (settings.chains != LlvmSettings.Chains.UNREAD) {
        written.addContexts(shift, target.code(), input, named);
      }
      counts.addAll(input);
    }
  }
}
