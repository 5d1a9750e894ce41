package dev.footfall.internal.perfdata;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.OutputFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams a little-endian recording into a file or a pipe. Not thread-safe. */
public final class PerfDataWriter implements AutoCloseable {
  private static final int FLUSH_SIZE = 1 << 18;

  private final String name;
  private final OutputLayout layout;
  private final Closeable resource;
  private final List<DeclaredEvent> events;
  private final FeatureSections features = new FeatureSections();
  private final ByteSink pending = new ByteSink();

  /** What is ready to be stored, and goes before {@link #pending}. */
  private final ByteSink packed = new ByteSink();

  private @Nullable Compressor compressor;
  private long storedSize;
  private boolean closed;

  /** Creates or overwrites {@code file}. It is private to its owner, as perf's are. */
  public PerfDataWriter(Path file, List<DeclaredEvent> events) {
    this(file.toString(), file, events);
  }

  /** For a file that will be renamed, and that messages call {@code name}. */
  public PerfDataWriter(String name, Path file, List<DeclaredEvent> events) {
    this(name, open(name, file), events);
  }

  private PerfDataWriter(String name, FileChannel file, List<DeclaredEvent> events) {
    this(name, new FileLayout(file, events), file, events);
  }

  private PerfDataWriter(
      String name, OutputLayout layout, Closeable resource, List<DeclaredEvent> events) {
    this.name = name;
    this.layout = layout;
    this.resource = resource;
    this.events = List.copyOf(events);
    try {
      layout.begin();
    } catch (IOException e) {
      throw abandon(e);
    }
  }

  /** Writes perf's pipe format, and leaves the channel open. */
  public static PerfDataWriter toPipe(
      String name, WritableByteChannel channel, List<DeclaredEvent> events) {
    return new PerfDataWriter(name, new PipeLayout(channel, events), () -> {}, events);
  }

  /** Makes up records of one of the events, straight into this file. */
  public RecordEncoder encoder(DeclaredEvent event) {
    return new RecordEncoder(event, this::write);
  }

  /** What {@link #close} will write after the records. Event names are added by themselves. */
  public FeatureSections features() {
    return features;
  }

  /**
   * Compresses all records at a level of zstd's. Call it before the first, and then {@link
   * #announceFeatures}.
   *
   * @throws FootfallException if zstd cannot be loaded. The writer can go on without.
   */
  public void compress(int level) {
    compressor = new Compressor(level);
    features.raw(Features.COMPRESSED, compressor.feature());
  }

  /**
   * Writes the features so far as records. A stream has no other place for them, and without them
   * perf could not expand a file that was never finished.
   */
  public void announceFeatures() {
    features
        .with(events)
        .forEach((feature, section) -> {
          if (Features.isAnnounced(feature)
              && section.size() <= RecordEncoder.MAX_RECORD_SIZE - 2 * Long.BYTES) {
            UserRecords.append(
                RecordType.FEATURE, new ByteSink().u64(feature).bytes(section), packed);
          }
        });
  }

  /** Adds whole records. */
  public void write(ByteSink records) {
    pending.bytes(records);
    flushIfFull();
  }

  /** Adds whole records as they came from a kernel ring. */
  public void write(byte[] records, int from, int length) {
    pending.bytes(records, from, length);
    flushIfFull();
  }

  /** Tells readers that every ring has been emptied once, which bounds how much they must sort. */
  public void finishRound() {
    pack();
    UserRecords.append(RecordType.FINISHED_ROUND, new ByteSink(), packed);
  }

  /** The size of the records that have been flushed, as they are stored. */
  public long storedSize() {
    return storedSize;
  }

  /** Hands the records so far to the operating system, where they survive this process. */
  public void flush() {
    pack();
    try {
      layout.append(packed);
    } catch (IOException e) {
      throw abandon(e);
    }
    storedSize += packed.size();
    packed.clear();
  }

  /** Writes the features, and marks the recording as finished. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    flush();
    if (compressor != null) {
      features.raw(Features.COMPRESSED, compressor.feature());
    }
    try {
      layout.finish(features.with(events));
      release();
    } catch (IOException e) {
      throw abandon(e);
    }
  }

  private void pack() {
    if (compressor == null) {
      packed.bytes(pending);
    } else {
      compressor.pack(pending.toArray(), packed);
    }
    pending.clear();
  }

  private void flushIfFull() {
    if (pending.size() + packed.size() >= FLUSH_SIZE) {
      flush();
    }
  }

  private void release() throws IOException {
    closed = true;
    if (compressor != null) {
      compressor.close();
      compressor = null;
    }
    resource.close();
  }

  /** After a partial write nothing more may be added, or the whole records would be lost too. */
  private FootfallException abandon(IOException cause) {
    try {
      release();
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
    return new FootfallException(name, cause);
  }

  private static FileChannel open(String name, Path file) {
    try {
      return OutputFile.createPrivately(file);
    } catch (IOException e) {
      throw new FootfallException(name, e);
    }
  }
}
