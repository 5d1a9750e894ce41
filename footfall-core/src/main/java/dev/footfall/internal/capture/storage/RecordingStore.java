package dev.footfall.internal.capture.storage;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.FeatureSections;
import dev.footfall.internal.perfdata.PerfDataWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files of one recording, or its stream. One thread at a time calls it. */
public final class RecordingStore {
  public static final Path STANDARD_OUTPUT = Path.of("-");

  private final Path path;
  private final List<DeclaredEvent> events;
  private final StorageOptions options;
  private final Diagnostics diagnostics;
  private final @Nullable Backup backup;
  private final @Nullable Carryover carryover;
  private final @Nullable FinishedFiles finished;
  private final BuildIdList buildIds;
  private final SampleSpan span;
  private PerfDataWriter writer;
  private boolean compresses;

  /** How much of the current file only repeats the earlier ones. */
  private long repeatedSize;

  private int switches;
  private volatile int lastFullFile = -1;

  /** Opens the first file. After a failure, an older recording is in its place. */
  public RecordingStore(
      Path path, List<DeclaredEvent> events, StorageOptions options, Diagnostics diagnostics) {
    this.path = path;
    this.events = events;
    this.options = options;
    this.diagnostics = diagnostics;
    buildIds = new BuildIdList(events);
    span = new SampleSpan(events);
    boolean isStream = path.equals(STANDARD_OUTPUT);
    backup = isStream ? null : new Backup(path);
    carryover = options.switches() ? new Carryover(events) : null;
    finished =
        options.switches() ? new FinishedFiles(path, options.mostFiles(), diagnostics) : null;
    compresses = options.compressionLevel() > 0 && (isStream || !isDevice(path));
    try {
      writer =
          isStream
              ? PerfDataWriter.toPipe(
                  "standard output", new FileOutputStream(FileDescriptor.out).getChannel(), events)
              : new PerfDataWriter(path, events);
    } catch (FootfallException e) {
      restoreBackup();
      throw e;
    }
  }

  /** Comes before the first records of each file. */
  public void begin(FeatureSections known) {
    writer.features().addAll(known);
    try {
      if (compresses) {
        writer.compress(options.compressionLevel());
      }
    } catch (FootfallException e) {
      compresses = false;
      diagnostics.warn(e.getMessage() + "; the recording is not compressed");
    }
    if (compresses || options.switches() || path.equals(STANDARD_OUTPUT)) {
      writer.announceFeatures();
    }
  }

  public void write(byte[] records, boolean endsRound) {
    append(records);
    if (endsRound) {
      writer.finishRound();
      writer.flush();
    }
    if (carryover != null) {
      carryover.follow(records);
      span.follow(records);
    }
    // However much a file repeats, it has room for samples.
    long size = options.switchSize();
    if (size > 0 && writer.storedSize() >= Math.max(size, repeatedSize + size / 2)) {
      lastFullFile = switches;
    }
  }

  /** Whether the file after this many switches has reached its size. Any thread may ask. */
  public boolean isFull(int file) {
    return lastFullFile == file;
  }

  /**
   * Finishes the current file, and begins the next with what is still mapped and running, and then
   * {@code beginning}.
   */
  public void switchFile(FeatureSections known, byte[] beginning) {
    finish(known);
    writer = createWhole();
    switches++;
    begin(known);
    if (carryover != null) {
      append(carryover.records());
    }
    append(beginning);
    writer.flush();
    repeatedSize = writer.storedSize();
  }

  public void finish(FeatureSections last) {
    writer.features().addAll(last);
    buildIds.moveTo(writer.features());
    if (options.switches()) {
      span.moveTo(writer.features());
    }
    writer.close();
    if (finished != null) {
      finished.add();
    }
  }

  /** For a recording that never began. */
  public void discard() {
    try {
      writer.close();
    } finally {
      restoreBackup();
    }
  }

  /** The files that a finished recording has left, oldest first. */
  public List<Path> files() {
    return finished != null ? finished.paths() : backup != null ? List.of(path) : List.of();
  }

  private void append(byte[] records) {
    writer.write(records, 0, records.length);
    buildIds.follow(records);
  }

  /** A file gets its name once it has a header, so a kill never leaves one that cannot be read. */
  private PerfDataWriter createWhole() {
    Path partial = path.resolveSibling("." + path.getFileName() + ".part");
    try {
      try {
        Files.deleteIfExists(partial);
        PerfDataWriter next = new PerfDataWriter(path.toString(), partial, events);
        Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE);
        return next;
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw new FootfallException(path.toString(), e);
    }
  }

  private void restoreBackup() {
    if (backup != null) {
      backup.restore();
    }
  }

  private static boolean isDevice(Path path) {
    return Files.exists(path) && !Files.isRegularFile(path);
  }
}
