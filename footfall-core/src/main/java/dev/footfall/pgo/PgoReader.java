package dev.footfall.pgo;

import static java.util.Objects.requireNonNull;

import dev.footfall.internal.analysis.pgo.CountReader;
import dev.footfall.internal.analysis.pgo.CountsBase;
import dev.footfall.internal.analysis.pgo.ProfileBuilder;
import dev.footfall.internal.analysis.pgo.Target;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.bytes.FilesInUse;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.ReadSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads samples of one binary, with options named as {@code footfall pgo}'s. Not thread-safe. */
public final class PgoReader {
  private final Path binary;
  private final List<Path> dataAccess = new ArrayList<>();
  private final ReadSettings settings = new ReadSettings();
  private @Nullable Path debugBinary;

  private boolean vtables = true;

  /** A reader for the program, shared library or vmlinux that the profile is for. */
  public PgoReader(Path binary) {
    this.binary = requireNonNull(binary);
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

  /** Whether LLVM's formats hold vtable counts, which need LLVM 22. The default is true. */
  public PgoReader vtables(boolean enabled) {
    vtables = enabled;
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
    FilesInUse read = new FilesInUse();
    return read.collectDuring(() -> count(files, read));
  }

  private PgoProfile count(List<Path> files, FilesInUse read) {
    RecordingReader reader = settings.newReader();
    Target target = new Target(reader.locator().open(binary, debugBinary));
    CountReader counts = new CountReader(target, reader, settings.filter());
    files.forEach(input -> counts.add(input, CountsBase.LIKELY_LINK_TIME));
    dataAccess.forEach(counts::addLoads);
    ProfileBuilder profiles =
        new ProfileBuilder(
            target, counts.finish(), reader.options().threads(), reader.diagnostics());
    return new PgoProfile(profiles, vtables, settings.warningsOf(reader), read);
  }
}
