package dev.footfall.internal.capture;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.storage.RecordingStore;
import dev.footfall.internal.capture.storage.WriterThread;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.FeatureSections;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A recording that is being written. It gathers records and hands them to a thread that stores
 * them, so its callers wait for no compression, no new file and no reader. Thread-safe.
 */
public final class RecordingFile {
  private static final int BATCH_SIZE = 1 << 18;

  /** Just under the usual round. Each flush costs some bytes and two system calls. */
  private static final long FLUSH_NANOS = TimeUnit.MILLISECONDS.toNanos(80);

  /** Beyond this backlog, callers wait for a disk, and a stream loses its samples. */
  private static final long MOST_WAITING = 16 << 20;

  /** Other records cannot be left out, so beyond this a stream has failed. */
  private static final long MOST_WAITING_FOR_READER = 4 * MOST_WAITING;

  private final List<DeclaredEvent> events;
  private final Destination destination;
  private final RecordingStore store;
  private final WriterThread writer;
  private final FeatureSections features = new FeatureSections();
  private final ByteSink pending = new ByteSink();
  private boolean begun;
  private boolean roundIsOpen;
  private long lastFlush = System.nanoTime() - FLUSH_NANOS;
  private long fileStart = System.nanoTime();
  private int switches;
  private long shed;
  private long untoldShed;
  private volatile boolean hurried;

  RecordingFile(Destination destination, List<DeclaredEvent> events, Diagnostics diagnostics) {
    this.events = events;
    this.destination = destination;
    store = new RecordingStore(destination.file(), events, destination.storage(), diagnostics);
    writer = new WriterThread();
  }

  /** Makes up records of the event with this index. Each thread needs an encoder of its own. */
  public RecordEncoder encoder(int event) {
    return new RecordEncoder(events.get(event), this::write);
  }

  /**
   * For an observer's {@code start}, {@code switchFile} and {@code finish}. They hold for all later
   * files too.
   */
  public FeatureSections features() {
    return features;
  }

  /** Whether {@link RecordObserver#switchFile} may be called. */
  public boolean switches() {
    return destination.storage().switches();
  }

  synchronized void write(ByteSink records) {
    pending.bytes(records);
    sendIfFull();
  }

  synchronized void copyCurrent(LiveRecords records) {
    records.copyTo(pending);
    sendIfFull();
  }

  /** Soon after this, the records so far survive the recorder's death. Fails if writing has. */
  synchronized void finishRound() {
    if (System.nanoTime() - lastFlush >= FLUSH_NANOS) {
      flush();
    }
    writer.check();
  }

  synchronized boolean isSwitchDue() {
    Duration time = destination.storage().switchTime();
    return time == null
        ? store.isFull(switches)
        : System.nanoTime() - fileStart >= TimeUnit.NANOSECONDS.convert(time);
  }

  /** Ends the current file after the records so far, and begins the next with these. */
  synchronized void switchFile(ByteSink beginning) {
    flush();
    FeatureSections known = features.copy();
    byte[] records = beginning.toArray();
    writer.submit(records.length, () -> store.switchFile(known, records));
    switches++;
    Duration time = destination.storage().switchTime();
    if (time != null) {
      // By whole periods, so that the files do not drift.
      long age = System.nanoTime() - fileStart;
      fileStart += age - age % TimeUnit.NANOSECONDS.convert(time);
    }
  }

  /** How many samples were left out because the stream's reader was too slow. */
  synchronized long shedSamples() {
    return shed;
  }

  /** From now on, {@link #close} does not wait for a reader that has stopped reading. */
  void hurry() {
    hurried = true;
  }

  /** Waits until all is stored, and returns the files that are left, oldest first. */
  synchronized List<Path> close() {
    tellOfShedding(pending);
    flush();
    FeatureSections last = features.copy();
    writer.submit(0, () -> store.finish(last));
    writer.end(writer.awaitAll(() -> hurried && destination.isStream()) ? null : unread());
    writer.check();
    return store.files();
  }

  /** For a recording that never began. */
  synchronized void discard() {
    boolean isIdle = writer.awaitAll(destination::isStream);
    writer.end(null);
    if (isIdle) {
      store.discard();
    }
  }

  private void sendIfFull() {
    if (pending.size() >= BATCH_SIZE) {
      send(false);
    }
  }

  private void flush() {
    if (pending.size() > 0 || roundIsOpen || !begun) {
      send(true);
      lastFlush = System.nanoTime();
    }
  }

  private void send(boolean endsRound) {
    if (!begun) {
      begun = true;
      FeatureSections known = features.copy();
      writer.submit(0, () -> store.begin(known));
    }
    byte[] records = takePending();
    writer.submit(records.length, () -> store.write(records, endsRound));
    roundIsOpen = !endsRound;
  }

  private byte[] takePending() {
    if (!destination.isStream()) {
      writer.awaitRoom(MOST_WAITING);
    } else if (writer.waitingBytes() <= MOST_WAITING) {
      tellOfShedding(pending);
    } else if (writer.waitingBytes() <= MOST_WAITING_FOR_READER) {
      shedPendingSamples();
    } else {
      writer.end(unread());
    }
    byte[] records = pending.toArray();
    pending.clear();
    return records;
  }

  private void shedPendingSamples() {
    byte[] records = pending.toArray();
    Bytes framed = Bytes.of("records", records);
    pending.clear();
    for (int at = 0; at < records.length; at += LiveRecords.sizeAt(framed, at)) {
      if (framed.i32(at) == RecordType.SAMPLE) {
        shed++;
        untoldShed++;
      } else {
        pending.bytes(records, at, LiveRecords.sizeAt(framed, at));
      }
    }
  }

  private void tellOfShedding(ByteSink records) {
    if (untoldShed > 0) {
      DeclaredEvent event = events.getFirst();
      ByteSink body = new ByteSink().u64(event.ids().getFirst()).u64(untoldShed);
      new RecordEncoder(event, records::bytes)
          .at(System.nanoTime())
          .other(RecordType.LOST, 0, -1, -1, body);
      untoldShed = 0;
    }
  }

  private static FootfallException unread() {
    return new FootfallException("standard output: its reader has stopped reading");
  }
}
