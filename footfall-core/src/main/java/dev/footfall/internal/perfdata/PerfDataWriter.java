package dev.footfall.internal.perfdata;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.OutputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;

/**
 * Streams a little-endian recording into a file. The header is brought up to date at every flush,
 * so perf and footfall both read what a killed writer leaves. Not thread-safe.
 *
 * <pre>header | ids of each event | events | records | feature table | features</pre>
 */
public final class PerfDataWriter implements AutoCloseable {
  private static final int FLUSH_SIZE = 1 << 18;
  private static final int SECTION_SIZE = 16;
  private static final int EVENT_SIZE = AttrBuilder.SIZE + SECTION_SIZE;
  private static final int FEATURE_BITMAP_SIZE = 32;

  private final Path file;
  private final FileChannel channel;
  private final List<DeclaredEvent> events;
  private final FeatureSections features = new FeatureSections();
  private final ByteSink pending = new ByteSink();
  private final long eventsStart;
  private final long recordsStart;
  private long recordsSize;

  /** Creates or overwrites {@code file}. It is private to its owner, as perf's are. */
  public PerfDataWriter(Path file, List<DeclaredEvent> events) {
    this.file = file;
    this.events = List.copyOf(events);
    ByteSink ids = new ByteSink();
    ByteSink table = new ByteSink();
    for (DeclaredEvent event : events) {
      table.bytes(event.attr().toArray()).u64(FileHeader.FILE_SIZE + ids.size());
      table.u64((long) Long.BYTES * event.ids().size());
      event.ids().forEach(ids::u64);
    }
    eventsStart = (long) FileHeader.FILE_SIZE + ids.size();
    recordsStart = eventsStart + table.size();
    channel = open(file);
    append(header(FileHeader.UNFINISHED, new BitSet()).bytes(ids).bytes(table));
  }

  /** Makes up records of one of the events, straight into this file. */
  public RecordEncoder encoder(DeclaredEvent event) {
    return new RecordEncoder(event, this::write);
  }

  /** What {@link #close} will write after the records. Event names are added by themselves. */
  public FeatureSections features() {
    return features;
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
    pending.u32(RecordType.FINISHED_ROUND).u16(0).u16(PerfRecord.HEADER_SIZE);
  }

  /** The size of the records so far. */
  public long size() {
    return recordsSize + pending.size();
  }

  /** Hands the records so far to the operating system, where they survive this process. */
  public void flush() {
    append(pending);
    recordsSize += pending.size();
    pending.clear();
    rewrite(header(FileHeader.UNFINISHED, new BitSet()));
  }

  /** Writes the features, and marks the recording as finished. */
  @Override
  public void close() {
    if (!channel.isOpen()) {
      return;
    }
    try (FileChannel _ = channel) {
      flush();
      SortedMap<Integer, ByteSink> sections = features.with(events);
      long start = recordsStart + recordsSize + (long) SECTION_SIZE * sections.size();
      ByteSink table = new ByteSink();
      ByteSink contents = new ByteSink();
      BitSet present = new BitSet();
      sections.forEach((feature, section) -> {
        present.set(feature);
        table.u64(start + contents.size()).u64(section.size());
        contents.bytes(section);
      });
      append(table.bytes(contents));
      rewrite(header(0, present));
    } catch (IOException e) {
      throw new FootfallException(file.toString(), e);
    }
  }

  private void flushIfFull() {
    if (pending.size() >= FLUSH_SIZE) {
      flush();
    }
  }

  private ByteSink header(long mark, BitSet present) {
    ByteSink header = new ByteSink().u64(FileHeader.MAGIC).u64(FileHeader.FILE_SIZE);
    header.u64(EVENT_SIZE).u64(eventsStart).u64(recordsStart - eventsStart);
    header.u64(recordsStart).u64(recordsSize).u64(mark).u64(0);
    return header.bytes(Arrays.copyOf(present.toByteArray(), FEATURE_BITMAP_SIZE));
  }

  private void append(ByteSink bytes) {
    try {
      bytes.writeTo(Channels.newOutputStream(channel));
    } catch (IOException e) {
      throw abandon(e);
    }
  }

  private void rewrite(ByteSink header) {
    try {
      for (ByteBuffer bytes = ByteBuffer.wrap(header.toArray()); bytes.hasRemaining(); ) {
        channel.write(bytes, bytes.position());
      }
    } catch (IOException e) {
      throw abandon(e);
    }
  }

  /** After a partial write nothing more may be added, or the whole records would be lost too. */
  private FootfallException abandon(IOException cause) {
    try {
      channel.close();
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
    return new FootfallException(file.toString(), cause);
  }

  private static FileChannel open(Path file) {
    try {
      return OutputFile.createPrivately(file);
    } catch (IOException e) {
      throw new FootfallException(file.toString(), e);
    }
  }
}
