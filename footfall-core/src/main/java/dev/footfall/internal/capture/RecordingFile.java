package dev.footfall.internal.capture;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.perfdata.DeclaredEvent;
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
    previous = keepAsOld(path);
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

  private static @Nullable Path keepAsOld(Path path) {
    try {
      if (!Files.isRegularFile(path)) {
        if (Files.exists(path) && !path.equals(Path.of("/dev/null"))) {
          throw new FootfallException(path + ": a recording must go to a regular file");
        }
        return null;
      }
      if (Files.size(path) == 0) {
        return null;
      }
      Path old = path.resolveSibling(path.getFileName() + ".old");
      return Files.move(path, old, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new FootfallException(path + ": cannot keep it as .old", e);
    }
  }
}
