package dev.footfall.pgo;

import static java.util.Objects.requireNonNull;

import dev.footfall.CodeSources;
import dev.footfall.SampleSelection;
import dev.footfall.internal.analysis.pgo.ProfileBuilder;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.analysis.pgo.bolt.BoltProfiler;
import dev.footfall.internal.analysis.pgo.counting.CountReader;
import dev.footfall.internal.analysis.pgo.counting.CountsBase;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.facade.ReadSettings;
import dev.footfall.internal.model.branches.LlvmSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads samples of one binary, with options named as {@code footfall pgo}'s. Not thread-safe. */
public final class PgoReader {
  private final Path binary;
  private final List<Path> dataAccess = new ArrayList<>();
  private final ReadSettings settings = new ReadSettings();
  private @Nullable Path debugBinary;
  private @Nullable CountsBase countsBase;
  private LlvmSettings llvm = new LlvmSettings();
  private @Nullable Boolean vtables;
  private @Nullable PgoFormat format;
  private boolean writeOffsets;

  /** A reader for the program, shared library or vmlinux that the profile is for. */
  public PgoReader(Path binary) {
    this.binary = requireNonNull(binary);
  }

  /** Also looks for code in these places, which must exist. May be repeated. */
  public PgoReader sources(CodeSources places) {
    settings.add(places);
    return this;
  }

  /** Keeps only these samples. */
  public PgoReader select(SampleSelection samples) {
    settings.add(samples);
    return this;
  }

  /** Takes the binary's debug information from this file, instead of looking for it. */
  public PgoReader debugBinary(Path file) {
    debugBinary = requireNonNull(file);
    return this;
  }

  /** Also looks in this directory for debug files. May be repeated. */
  public PgoReader symbolDir(Path directory) {
    settings.addSymbolDir(directory);
    return this;
  }

  /** Looks first in this copy of the recorded machine's file system. */
  public PgoReader symfs(Path directory) {
    settings.setSymfs(directory);
    return this;
  }

  /** Adds the load samples of a recording or of {@code perf report -D} text. May be repeated. */
  public PgoReader dataAccess(Path file) {
    dataAccess.add(requireNonNull(file));
    return this;
  }

  /** Counts only this process. May be repeated. */
  public PgoReader pid(long pid) {
    settings.addPid(pid);
    return this;
  }

  /** Counts the code that ran from this event's samples alone. */
  public PgoReader event(String name) {
    settings.setEvent(name);
    return this;
  }

  /**
   * Whether LLVM's formats hold vtable counts, which need clang 22. By default they do if that
   * built the binary, or if loads were sampled on purpose and not along with emulated branches.
   */
  public PgoReader vtables(boolean enabled) {
    vtables = enabled;
    return this;
  }

  /** Makes LLVM's formats as these options are now. */
  public PgoReader llvm(LlvmOptions options) {
    llvm = options.settings.copy();
    return this;
  }

  /**
   * Whether texts of counts have offsets into the binary's code, or link-time addresses. By default
   * that is told from how they fit the code.
   */
  public PgoReader readOffsets(boolean enabled) {
    countsBase = enabled ? CountsBase.OFFSETS : CountsBase.LINK_TIME;
    return this;
  }

  /** Whether {@link PgoFormat#COUNTS} is written with such offsets. The default is false. */
  public PgoReader writeOffsets(boolean enabled) {
    writeOffsets = enabled;
    return this;
  }

  /** Reads what this format will need while the samples are counted, which saves time. */
  public PgoReader readFor(PgoFormat format) {
    this.format = Objects.requireNonNull(format);
    return this;
  }

  /** Works on this many threads. The default is one for each core; the result is the same. */
  public PgoReader threads(int count) {
    settings.setThreads(count);
    return this;
  }

  /** Whether a damaged input is a failure instead of a warning. The default is false. */
  public PgoReader strict(boolean enabled) {
    settings.setStrict(enabled);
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
    List<Path> files = Arguments.some("input", inputs);
    PgoCounter counter = open();
    files.forEach(counter::add);
    dataAccess.forEach(counter::addDataAccess);
    return counter.finish();
  }

  /**
   * Opens the binary, for inputs that come one by one, such as from a run that is yet to be made.
   * Those of {@link #dataAccess} are not among them.
   *
   * @throws dev.footfall.FootfallException if it is missing or no ELF file
   */
  public PgoCounter open() {
    CallContext context = settings.newCall();
    RecordingReader reader = settings.newReader(context.diagnostics());
    return context.read(() -> {
      ProfiledBinary target = new ProfiledBinary(reader.locator().open(binary, debugBinary));
      if (format == PgoFormat.BOLT) {
        BoltProfiler.addressTableOf(target); // refuses now, and not after a training run
      }
      if (format != null && format.needsDebugInformation() && settings.threads() > 1) {
        ProfileBuilder.readAhead(target);
      }
      return new PgoCounter(
          target,
          new CountReader(target, reader, settings.filter(), llvm),
          new PgoOptions(binary, vtables, countsBase, writeOffsets, llvm),
          settings.threads(),
          context);
    });
  }
}
