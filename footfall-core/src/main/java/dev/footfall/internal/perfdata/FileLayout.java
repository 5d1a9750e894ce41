package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.ByteSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;

/**
 * A file. Its header is brought up to date after each append, so perf and footfall both read what a
 * killed writer leaves.
 *
 * <pre>header | ids of each event | events | records | feature table | features</pre>
 */
final class FileLayout implements OutputLayout {
  private static final int SECTION_SIZE = 16;
  private static final int EVENT_SIZE = AttrBuilder.SIZE + SECTION_SIZE;
  private static final int FEATURE_BITMAP_SIZE = 32;

  private final FileChannel channel;
  private final List<DeclaredEvent> events;
  private long eventsStart;
  private long recordsStart;
  private long recordsSize;

  FileLayout(FileChannel channel, List<DeclaredEvent> events) {
    this.channel = channel;
    this.events = events;
  }

  @Override
  public void begin() throws IOException {
    ByteSink ids = new ByteSink();
    ByteSink table = new ByteSink();
    for (DeclaredEvent event : events) {
      table.bytes(event.attr().toArray()).u64(FileHeader.FILE_SIZE + ids.size());
      table.u64((long) Long.BYTES * event.ids().size());
      event.ids().forEach(ids::u64);
    }
    eventsStart = (long) FileHeader.FILE_SIZE + ids.size();
    recordsStart = eventsStart + table.size();
    write(header(FileHeader.UNFINISHED, Set.of()).bytes(ids).bytes(table));
  }

  @Override
  public void append(ByteSink records) throws IOException {
    write(records);
    recordsSize += records.size();
    rewrite(header(FileHeader.UNFINISHED, Set.of()));
  }

  @Override
  public void finish(SortedMap<Integer, ByteSink> features) throws IOException {
    write(tableOf(features, recordsStart + recordsSize));
    rewrite(header(0, features.keySet()));
  }

  /** The table of features and their contents, for this offset in a file. */
  static ByteSink tableOf(SortedMap<Integer, ByteSink> features, long offset) {
    long start = offset + (long) SECTION_SIZE * features.size();
    ByteSink table = new ByteSink();
    ByteSink contents = new ByteSink();
    for (ByteSink section : features.values()) {
      table.u64(start + contents.size()).u64(section.size());
      contents.bytes(section);
    }
    return table.bytes(contents);
  }

  static byte[] bitmapOf(Set<Integer> features) {
    BitSet present = new BitSet();
    features.forEach(present::set);
    return Arrays.copyOf(present.toByteArray(), FEATURE_BITMAP_SIZE);
  }

  private ByteSink header(long mark, Set<Integer> features) {
    ByteSink header = new ByteSink().u64(FileHeader.MAGIC).u64(FileHeader.FILE_SIZE);
    header.u64(EVENT_SIZE).u64(eventsStart).u64(recordsStart - eventsStart);
    header.u64(recordsStart).u64(recordsSize).u64(mark).u64(0);
    return header.bytes(bitmapOf(features));
  }

  private void write(ByteSink bytes) throws IOException {
    bytes.writeTo(Channels.newOutputStream(channel));
  }

  private void rewrite(ByteSink header) throws IOException {
    for (ByteBuffer bytes = ByteBuffer.wrap(header.toArray()); bytes.hasRemaining(); ) {
      channel.write(bytes, bytes.position());
    }
  }
}
