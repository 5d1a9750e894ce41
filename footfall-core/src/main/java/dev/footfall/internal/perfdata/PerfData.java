package dev.footfall.internal.perfdata;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * An opened recording: a file, a pipe or a directory, compressed or not. Opening frames and counts
 * the records; after that any number of threads can go over them.
 */
public final class PerfData {
  private static final int MAX_LISTED_KINDS_LENGTH = 80;
  private static final int MAX_LISTED_FEATURES = 16;

  private final String name;
  private final List<Bytes> files;
  private final Scanner scanned;
  private final List<Event> events;
  private final Diagnostics diagnostics;
  private final boolean timed;

  private PerfData(String name, List<Bytes> files, Scanner scanned, Diagnostics diagnostics) {
    if (scanned.events.isEmpty()) {
      throw new FootfallException(name + ": the recording ends before it declares any event");
    }
    this.name = name;
    this.files = List.copyOf(files);
    this.scanned = scanned;
    this.diagnostics = diagnostics;
    nameEvents();
    this.events = scanned.events.all();
    this.timed = isTimed(events, scanned.census);
    scanned.damage.report(diagnostics);
    reportGaps();
  }

  public static boolean hasMagic(Bytes content) {
    return FileHeader.hasMagic(content);
  }

  /** Reads no record. A stream and an unfinished file have no features there. */
  public static Features featuresInHeader(Bytes content) {
    Diagnostics untold = new Diagnostics();
    Features features = new Features(untold);
    new FileHeader(content, untold).read(new EventTable(), features);
    return features;
  }

  /** Opens a file, a pipe, a recording's directory, or {@code -} for standard input. */
  public static PerfData open(Path input, Diagnostics diagnostics) {
    if (!Files.isDirectory(input)) {
      return read(Bytes.open(input), diagnostics);
    }
    if (!Files.isRegularFile(input.resolve("data"))) {
      throw new FootfallException(
          input + ": is a directory that holds no recording (no file 'data')");
    }
    List<Bytes> files = new ArrayList<>(List.of(Bytes.map(input.resolve("data"))));
    DataFiles.in(input, diagnostics).forEach(part -> files.add(Bytes.map(part)));
    return read(input.toString(), files, diagnostics);
  }

  public static PerfData read(Bytes content, Diagnostics diagnostics) {
    PerfData data = read(content.name(), List.of(content), diagnostics);
    if (data.features().section(Features.DIR_FORMAT) != null) {
      diagnostics.warn(content.name() + ": is one part of a recording; name its directory instead");
    }
    return data;
  }

  /** Reads what {@link #files} gave. */
  public static PerfData read(String name, List<Bytes> files, Diagnostics diagnostics) {
    Scanner scanner = new Scanner(diagnostics);
    Bytes records =
        new FileHeader(files.getFirst(), diagnostics).read(scanner.events, scanner.features);
    scanner.scanFile(records);
    for (Bytes part : files.subList(1, files.size())) {
      scanner.scanFile(part.withOrder(records.order()));
    }
    return new PerfData(name, files, scanner, diagnostics);
  }

  /** The recording as it is stored: the file with the header, then the parts of a directory. */
  public List<Bytes> files() {
    return files;
  }

  public String name() {
    return name;
  }

  public List<Event> events() {
    return events;
  }

  public Features features() {
    return scanned.features;
  }

  public Census census() {
    return scanned.census;
  }

  /**
   * When a record happened, on the axis that the code image uses. That is its time, unless samples
   * or mappings were recorded without times: then their order in the file is all there is.
   */
  public long momentOf(PerfRecord record) {
    return timed ? record.time() : record.position();
  }

  public long momentOf(Sample sample) {
    return timed ? sample.time() : sample.position();
  }

  /** Whether moments are times in nanoseconds. */
  public boolean isTimed() {
    return timed;
  }

  /** A flyweight to read samples into. Each thread needs its own. */
  public Sample newSample() {
    return new Sample(scanned.events, scanned.deferredChains);
  }

  /** Parts that together hold every record, in file order. */
  public List<Chunk> chunks() {
    return List.copyOf(scanned.chunks);
  }

  /** Visits a chunk's samples, and adds those that {@code action} finds malformed to the damage. */
  public void forEachSample(Chunk chunk, Damage damage, Consumer<PerfRecord> action) {
    PerfRecord record = new PerfRecord(scanned.events);
    for (long offset = chunk.start; offset < chunk.end; offset = record.end()) {
      record.moveTo(chunk.stream, offset);
      if (record.type() == RecordType.SAMPLE) {
        visit(record, damage, action);
      }
    }
    chunk.release();
  }

  /** Visits all but the samples, in file order. Malformed ones are skipped and reported. */
  public void forEachSideband(Consumer<PerfRecord> action) {
    Damage damage = new Damage();
    PerfRecord record = new PerfRecord(scanned.events);
    for (RecordStream stream : scanned.streams) {
      for (int i = 0; i < stream.sideband().size(); i++) {
        record.moveTo(stream, stream.sideband().get(i));
        visit(record, damage, action);
      }
    }
    damage.report(diagnostics);
  }

  /** Visits every record, oldest first. Malformed ones are skipped and reported. */
  public void forEachInTimeOrder(Consumer<PerfRecord> action) {
    Damage damage = new Damage();
    new TimeOrder(scanned.chunks, new PerfRecord(scanned.events))
        .forEach(record -> visit(record, damage, action));
    damage.report(diagnostics);
  }

  private static void visit(PerfRecord record, Damage damage, Consumer<PerfRecord> action) {
    try {
      action.accept(record);
    } catch (MalformedException e) {
      damage.add(record, e);
    }
  }

  private static boolean isTimed(List<Event> events, Census census) {
    boolean anyTimed = false;
    for (Event event : events) {
      EventAttr attr = event.attr();
      if (attr.samples(SampleField.TIME) && attr.has(EventAttr.SAMPLE_ID_ALL)) {
        anyTimed = true;
      } else if (census.samples(event) > 0) {
        return false;
      }
    }
    return anyTimed;
  }

  private void nameEvents() {
    scanned.events.nameFromOldTypes();
    Bytes descriptions = features().section(Features.EVENT_DESC);
    try {
      if (descriptions != null) {
        scanned.events.nameFromDescriptions(descriptions);
      }
      Bytes tracepoints = features().section(Features.TRACING_DATA);
      if (tracepoints != null) {
        scanned.events.nameFromTracingData(tracepoints);
      }
    } catch (MalformedException e) {
      diagnostics.damage(e.getMessage() + "; the events' names are lost");
    }
  }

  private void reportGaps() {
    if (census().lost() > 0) {
      diagnostics.warn(
          name
              + ": "
              + Text.count(census().lost(), "sample")
              + " lost while recording ("
              + Text.percent(census().lost(), census().lost() + census().samples())
              + "); record with a larger buffer (-m) or a lower rate (-F)");
    }
    long unknown = 0;
    StringBuilder kinds = new StringBuilder();
    for (Map.Entry<Integer, Long> kind : census().records().entrySet()) {
      if (!RecordType.isKnown(kind.getKey())) {
        if (kinds.length() < MAX_LISTED_KINDS_LENGTH) {
          kinds.append(unknown == 0 ? "" : ", ").append(RecordType.name(kind.getKey()));
        }
        unknown += kind.getValue();
      }
    }
    if (unknown > 0) {
      diagnostics.warn(
          name + ": skipped " + Text.count(unknown, "unknown record") + " (" + kinds + ")");
    }
    List<Integer> newer = features().unknown();
    if (!newer.isEmpty()) {
      diagnostics.note(
          name
              + ": skipped "
              + Text.count(newer.size(), "unknown header feature")
              + " "
              + newer.subList(0, Math.min(newer.size(), MAX_LISTED_FEATURES)));
    }
  }
}
