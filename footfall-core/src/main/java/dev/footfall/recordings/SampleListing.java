package dev.footfall.recordings;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.script.SampleLister;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.export.script.ScriptWriter;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.model.script.ListedEvent;
import dev.footfall.internal.model.script.ListedSample;
import dev.footfall.internal.model.script.SampleListener;
import dev.footfall.internal.output.FileKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The samples of a recording, oldest first. They are read anew for each use. Not thread-safe. */
public final class SampleListing {
  private final SampleLister lister;
  private final ScriptWriter.Style style;
  private final boolean withHeader;
  private final CallContext context;
  private boolean hasListed;

  SampleListing(
      SampleLister lister, ScriptWriter.Style style, boolean withHeader, CallContext context) {
    this.lister = lister;
    this.style = style;
    this.withHeader = withHeader;
    this.context = context;
  }

  /** Hands over each sample. */
  public void forEach(Consumer<? super RecordedSample> action) {
    requireNonNull(action);
    SampleListener listener =
        new SampleListener() {
          @Override
          public void header(List<String> lines) {}

          @Override
          public void sample(ListedSample sample) {
            action.accept(new RecordedSample(sample));
          }

          @Override
          public void sideband(ListedEvent event, ListedSample.Origin origin, String description) {}
        };
    context.run(() -> listRecords(listener));
  }

  /** What was lost, damaged or guessed so far, one line each. */
  public List<String> warnings() {
    return context.warnings();
  }

  /**
   * Writes {@code perf script}'s text to a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or would replace an input
   */
  public void write(Path file) {
    context.write(file, FileKind.REPORT, text(withHeader, true));
  }

  /** Writes {@code perf script}'s text to a stream, and leaves it open. */
  public void write(OutputStream out) throws IOException {
    context.write(out, text(withHeader, true));
  }

  /**
   * Writes only the header to a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or would replace an input
   */
  public void writeHeader(Path file) {
    context.write(file, FileKind.REPORT, text(true, false));
  }

  /** Writes only the header to a stream, and leaves it open. */
  public void writeHeader(OutputStream out) throws IOException {
    context.write(out, text(true, false));
  }

  private void listRecords(SampleListener listener) {
    SampleLister unused = hasListed ? lister.again() : lister;
    hasListed = true;
    unused.listRecords(listener);
  }

  private OutputFile.Content text(boolean header, boolean records) {
    return out -> {
      ScriptWriter writer = new ScriptWriter(lister.events(), style, out);
      if (header) {
        lister.listHeader(writer);
      }
      if (records) {
        listRecords(writer);
      }
      writer.finish();
    };
  }
}
