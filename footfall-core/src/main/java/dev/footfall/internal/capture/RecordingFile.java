package dev.footfall.internal.capture;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.output.Output;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.FailedRun;
import dev.footfall.internal.perfdata.FeatureSections;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.PerfDataWriter;
import dev.footfall.internal.perfdata.RecordEncoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A recording that is being written, and the older one that it replaced. Thread-safe. */
public final class RecordingFile {
  private final Path path;
  private final List<DeclaredEvent> events;
  private final @Nullable Path previous;
  private final PerfDataWriter writer;
  private long sizeAtLastRound;

  RecordingFile(Path path, List<DeclaredEvent> events) {
    this.path = path;
    this.events = events;
    previous = setAside(path);
    try {
      writer = new PerfDataWriter(path, events);
    } catch (FootfallException e) {
      restorePrevious();
      throw e;
    }
  }

  /** Makes up records of the event with this index. Each thread needs an encoder of its own. */
  public RecordEncoder encoder(int event) {
    return new RecordEncoder(events.get(event), this::write);
  }

  /** For {@link RecordObserver#start} and {@link RecordObserver#finish}. */
  public FeatureSections features() {
    return writer.features();
  }

  synchronized void write(ByteSink records) {
    writer.write(records);
  }

  synchronized void copyCurrent(LiveRecords records) {
    records.copyTo(writer);
  }

  /** From here on, the records so far survive the recorder's death. */
  synchronized void finishRound() {
    if (writer.size() != sizeAtLastRound) {
      writer.finishRound();
      writer.flush();
      sizeAtLastRound = writer.size();
    }
  }

  synchronized void close() {
    writer.close();
  }

  /** For a recording that never began. */
  synchronized void discard() {
    try {
      writer.close();
    } finally {
      restorePrevious();
    }
  }

  private void restorePrevious() {
    try {
      if (previous != null) {
        Files.move(previous, path, StandardCopyOption.REPLACE_EXISTING);
      } else if (Files.isRegularFile(path)) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new FootfallException(path.toString(), e);
    }
  }

  /** Where an existing file is kept. However often a command fails, its last good run stays. */
  static Path backupOf(Path recording) {
    Path old = recording.resolveSibling(recording.getFileName() + ".old");
    boolean oldIsBetter =
        FailedRun.isMarked(recording)
            && OutputFile.replacesContent(old)
            && !FailedRun.isMarked(old);
    return oldIsBetter ? Output.ofFailedRun(recording) : old;
  }

  /** Moves what is at the path out of the way, and returns where it went. */
  private static @Nullable Path setAside(Path path) {
    if (Files.exists(path) && !Files.isRegularFile(path) && !path.equals(Path.of("/dev/null"))) {
      throw new FootfallException(path + ": a recording must go to a regular file");
    }
    if (!OutputFile.replacesContent(path)) {
      return null;
    }
    Path aside = backupOf(path);
    try {
      return Files.move(path, aside, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new FootfallException(path + ": cannot keep it as " + aside, e);
    }
  }
}
