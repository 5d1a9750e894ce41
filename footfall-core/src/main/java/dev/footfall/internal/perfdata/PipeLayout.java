package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** perf's format for a stream, in which events and build ids are records too. */
final class PipeLayout implements OutputLayout {
  private static final int MOST_IDS =
      (RecordEncoder.MAX_RECORD_SIZE - PerfRecord.HEADER_SIZE - AttrBuilder.SIZE) / Long.BYTES;
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private final WritableByteChannel channel;
  private final List<DeclaredEvent> events;

  PipeLayout(WritableByteChannel channel, List<DeclaredEvent> events) {
    this.channel = channel;
    this.events = events;
  }

  @Override
  public void begin() throws IOException {
    ByteSink out = new ByteSink().u64(FileHeader.MAGIC).u64(FileHeader.PIPE_SIZE);
    for (DeclaredEvent event : events) {
      if (event.ids().size() > MOST_IDS && events.size() > 1) {
        throw new IOException(
            "a stream cannot tell several events apart on so many threads; record to a file");
      }
      // Readers give every sample to an only event, whatever its id.
      ByteSink attr = new ByteSink().bytes(event.attr().toArray());
      event.ids().stream().limit(MOST_IDS).forEach(attr::u64);
      UserRecords.append(RecordType.ATTR, attr, out);
    }
    for (DeclaredEvent event : events) {
      ByteSink name = new ByteSink().u64(EventTable.UPDATE_NAME).u64(event.ids().getFirst());
      UserRecords.append(RecordType.EVENT_UPDATE, name.cString(event.name()), out);
    }
    append(out);
  }

  @Override
  public void append(ByteSink records) throws IOException {
    for (ByteBuffer bytes = ByteBuffer.wrap(records.toArray()); bytes.hasRemaining(); ) {
      if (channel.write(bytes) == 0) {
        LockSupport.parkNanos(RETRY_NANOS); // whoever made the pipe made it non-blocking
      }
    }
  }

  /** An entry among the build ids is a record that lacks only its type. */
  @Override
  public void finish(SortedMap<Integer, ByteSink> features) throws IOException {
    ByteSink records = new ByteSink();
    records.bytes(features.getOrDefault(Features.BUILD_ID, new ByteSink()));
    Bytes entries = Bytes.of("build ids", records.toArray());
    for (int at = 0; at < entries.size(); at += LiveRecords.sizeAt(entries, at)) {
      records.patch(at, RecordType.BUILD_ID, Integer.BYTES);
    }
    append(records);
  }
}
