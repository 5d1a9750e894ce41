package dev.footfall.recordings;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.export.summary.InfoWriter;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.model.RecordingSummary;
import dev.footfall.internal.output.FileKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a recording holds: its machine, events, commands, files and losses. Immutable. */
public final class Inventory {
  private final RecordingSummary summary;
  private final CallContext context;

  Inventory(RecordingSummary summary, CallContext context) {
    this.summary = summary;
    this.context = context;
  }

  /** Facts about the machine and the run, by the names that they have in JSON. */
  public Map<String, String> about() {
    return Collections.unmodifiableMap(summary.about());
  }

  /** The number of samples, of all events. */
  public long samples() {
    return summary.samples();
  }

  /** How many the kernel dropped. */
  public long lost() {
    return summary.lost();
  }

  /** From the first sample to the last. */
  public Duration duration() {
    return Duration.ofNanos(summary.durationNanos());
  }

  /** The number of samples of each event. */
  public Map<String, Long> events() {
    Map<String, Long> samples = new LinkedHashMap<>();
    summary.events().forEach(each -> samples.merge(each.name(), each.samples(), Long::sum));
    return Collections.unmodifiableMap(samples);
  }

  /** The number of samples by the name of their thread. */
  public Map<String, Long> commands() {
    Map<String, Long> samples = new LinkedHashMap<>();
    summary.commands().forEach(each -> samples.merge(each.name(), each.samples(), Long::sum));
    return Collections.unmodifiableMap(samples);
  }

  /** The number of samples by the path of their binary. */
  public Map<String, Long> files() {
    Map<String, Long> samples = new LinkedHashMap<>();
    summary.files().forEach(each -> samples.merge(each.file().path(), each.samples(), Long::sum));
    return Collections.unmodifiableMap(samples);
  }

  /** What was lost, damaged or guessed so far, one line each. */
  public List<String> warnings() {
    return context.warnings();
  }

  /**
   * Writes a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or would replace an input
   */
  public void write(InventoryFormat format, Path file) {
    context.write(file, FileKind.REPORT, content(format));
  }

  /** Writes to a stream, and leaves it open. */
  public void write(InventoryFormat format, OutputStream out) throws IOException {
    context.write(out, content(format));
  }

  private OutputFile.Content content(InventoryFormat format) {
    return switch (format) {
      case TEXT -> out -> InfoWriter.text(summary, out);
      case JSON -> out -> InfoWriter.json(summary, out);
    };
  }
}
