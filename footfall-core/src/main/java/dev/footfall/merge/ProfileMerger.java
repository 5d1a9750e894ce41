package dev.footfall.merge;

import static java.util.Objects.requireNonNull;

import dev.footfall.CodeSources;
import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.fleet.LocalMerge;
import dev.footfall.internal.analysis.fleet.Sources;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.SourceChoice;
import dev.footfall.internal.bytes.FilesInUse;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.facade.ReadSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Merges inputs, with options named as {@code footfall merge}'s. Not thread-safe. */
public final class ProfileMerger {
  private final ReadSettings settings = new ReadSettings();
  private final List<String> hosts = new ArrayList<>();
  private final List<Path> excluded = new ArrayList<>();
  private long since = SourceChoice.ALL.since();
  private long until = SourceChoice.ALL.until();
  private boolean contexts;

  /** A merger of every source. */
  public ProfileMerger() {}

  /** Also looks for code in these places, which must exist. May be repeated. */
  public ProfileMerger sources(CodeSources places) {
    settings.add(places);
    return this;
  }

  /**
   * Takes only the sources of this host, in whose name {@code *} is any text and {@code ?} any
   * character. May be repeated, to take several.
   */
  public ProfileMerger host(String name) {
    hosts.add(requireNonNull(name));
    return this;
  }

  /**
   * Reads a time as {@code --since} and {@code --until} take it: {@code 2027-01-04} or {@code
   * 2027-01-04T09:00}, in UTC unless an offset follows.
   *
   * @throws IllegalArgumentException for any other text
   */
  public static Instant timeOf(String text) {
    DateTimeFormatter format =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[XXX][X]")
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter()
            .withResolverStyle(ResolverStyle.STRICT);
    try {
      return format.parse(text, Instant::from);
    } catch (DateTimeParseException _) {
      throw new IllegalArgumentException(
          "'" + text + "' is no time; write 2027-01-04, or 2027-01-04T09:00+01:00");
    }
  }

  /** Takes only the sources that started at this time or later. */
  public ProfileMerger since(Instant start) {
    since = nanosOf(start);
    return this;
  }

  /** Takes only the sources that started before this time. */
  public ProfileMerger until(Instant end) {
    until = nanosOf(end);
    return this;
  }

  /**
   * Whether the branches of every binary keep their callers. By default those do from which {@code
   * pgo} makes a context-sensitive profile unasked.
   */
  public ProfileMerger contexts(boolean enabled) {
    contexts = enabled;
    return this;
  }

  /** Passes over this file in a directory, as is right for the output. May be repeated. */
  public ProfileMerger exclude(Path file) {
    excluded.add(requireNonNull(file));
    return this;
  }

  /** Works on this many threads. The default is one for each core; the result is the same. */
  public ProfileMerger threads(int count) {
    settings.setThreads(count);
    return this;
  }

  /** Whether a file that would be skipped is a failure. The default is false. */
  public ProfileMerger strict(boolean enabled) {
    settings.setStrict(enabled);
    return this;
  }

  /** As {@link #merge(List)}. */
  public MergedProfile merge(Path... inputs) {
    return merge(List.of(inputs));
  }

  /**
   * Merges recordings, packs, imported profiles, earlier merges and directories of those. A file
   * that is damaged, empty or still growing is skipped, and a source that comes twice counts once.
   *
   * @throws FootfallException if an input is missing, or none can be used
   * @throws InseparableException if that would take sources out of a sum
   */
  public MergedProfile merge(List<Path> inputs) {
    List<Path> files = Arguments.some("input", inputs);
    CallContext context = settings.newCall();
    LocalMerge merger = new LocalMerge(newSources(context));
    FilesInUse passedOver = new FilesInUse();
    excluded.stream().filter(Files::exists).forEach(passedOver::add);
    Merge merge =
        InseparableException.translating(
            () -> context.read(() -> merger.merge(files, passedOver::contains)));
    return new MergedProfile(merge, context, merger.skipped());
  }

  /** A reader of single files with these options, for a merge that is spread over machines. */
  public SourceReader open() {
    return new SourceReader(newSources(settings.newCall()));
  }

  private Sources newSources(CallContext context) {
    return new Sources(
        settings.newReader(context.diagnostics()),
        new SourceChoice(List.copyOf(hosts), since, until),
        contexts);
  }

  private static long nanosOf(Instant time) {
    return TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, time));
  }
}
