package dev.footfall.internal.perfdata;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one pass that frames every record, counts them, and picks up the headers of a pipe. */
final class Scanner {
  private static final long CHUNK_SIZE = 2 << 20;

  /** Records other than samples are kept, and each has a time or a name that costs a byte. */
  private static final long FREE_SIDEBAND_RECORDS = 1 << 16;

  // In a little-endian header: the type and the size's three lowest bits, and where its others
  // begin.
  private static final long TYPE_AND_ODD_SIZE = 0x0007_0000_ffff_ffffL;
  private static final int SIZE_IN_WORDS = 51;

  final EventTable events = new EventTable();
  final Features features;
  final Census census = new Census();
  final DeferredChains deferredChains = new DeferredChains();
  final List<RecordStream> streams = new ArrayList<>();
  final List<Chunk> chunks = new ArrayList<>();
  final Damage damage = new Damage();

  private final Diagnostics diagnostics;
  private final PerfRecord record = new PerfRecord(events);
  private @Nullable Decompressor decompressor;
  private long nextBase;

  Scanner(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
    this.features = new Features(diagnostics);
  }

  /** Scans the records of one file, and then those that were compressed in it. */
  void scanFile(Bytes records) {
    try {
      scan(records, true, Long.MAX_VALUE);
      if (decompressor != null) {
        long mostSideband = FREE_SIDEBAND_RECORDS + decompressor.compressedSize();
        scan(decompressor.finish().withOrder(records.order()), false, mostSideband);
      }
    } finally {
      if (decompressor != null) {
        decompressor.close();
        decompressor = null;
      }
    }
  }

  private void scan(Bytes bytes, boolean mayBeCompressed, long mostSideband) {
    RecordStream stream = new RecordStream(bytes, nextBase, new LongArrayList());
    streams.add(stream);
    nextBase += bytes.size();
    long start = 0;
    while (start < bytes.size()) {
      long end = scanChunk(stream, start, mayBeCompressed);
      if (end == start) {
        reportBrokenFrame(bytes, start);
        return;
      }
      if (stream.sideband().size() > mostSideband) {
        throw bytes.malformed(start, "the compressed data holds more records than it has bytes");
      }
      chunks.add(new Chunk(stream, start, end));
      chunks.getLast().release();
      start = end;
    }
  }

  /** Returns where it stopped: after a chunk's worth, or at a record that is not whole. */
  private long scanChunk(RecordStream stream, long start, boolean mayBeCompressed) {
    long offset = start;
    while (offset - start < CHUNK_SIZE && frame(stream, offset)) {
      if (record.type() == RecordType.SAMPLE) {
        census.countSample(record.event(), record.time());
        offset = countSamplesAtHand(stream.bytes(), record.end());
      } else {
        stream.sideband().add(offset);
        takeSideband(mayBeCompressed);
        offset = record.end();
      }
    }
    return offset;
  }

  /**
   * Counts the samples from an offset on that lie whole in the window, and returns where they end.
   * This is nearly all of the work on a usual recording, which has one event.
   */
  private long countSamplesAtHand(Bytes bytes, long offset) {
    WordWindow window = record.window();
    int first = window.indexOf(bytes, offset);
    if (first < 0 || events.isEmpty() || events.hasSeveral() || window.isBigEndian()) {
      return offset;
    }
    int timeIndex = events.layoutOf(events.first()).time;
    long[] words = window.words();
    int end = window.count();
    int at = first;
    int count = 0;
    long earliest = Long.MAX_VALUE;
    long latest = 0;
    while (at < end && (words[at] & TYPE_AND_ODD_SIZE) == RecordType.SAMPLE) {
      int length = (int) (words[at] >>> SIZE_IN_WORDS);
      if (length <= timeIndex || length > end - at) {
        break;
      }
      long time = timeIndex == SampleLayout.ABSENT ? 0 : words[at + timeIndex];
      earliest = time > 0 && time < earliest ? time : earliest;
      latest = time > latest ? time : latest;
      at += length;
      count++;
    }
    census.countSamples(events.first(), count, earliest, latest);
    return offset + 8L * (at - first);
  }

  private boolean frame(RecordStream stream, long offset) {
    Bytes bytes = stream.bytes();
    if (!bytes.contains(offset, PerfRecord.HEADER_SIZE)) {
      return false;
    }
    record.moveTo(stream, offset);
    if (record.size() < PerfRecord.HEADER_SIZE || !bytes.contains(offset, record.size())) {
      return false;
    }
    boolean hasPayload =
        record.type() == RecordType.AUXTRACE || record.type() == RecordType.TRACING_DATA;
    return !hasPayload
        || (bytes.contains(offset, PerfRecord.HEADER_SIZE + 8)
            && bytes.contains(offset + record.size(), record.payloadSize()));
  }

  private void reportBrokenFrame(Bytes bytes, long offset) {
    boolean undersized =
        bytes.contains(offset, PerfRecord.HEADER_SIZE) && record.size() < PerfRecord.HEADER_SIZE;
    String problem =
        undersized ? "a record claims " + record.size() + " bytes" : "a record is cut short";
    diagnostics.damage(
        bytes.malformed(offset, problem).getMessage()
            + "; the last "
            + Text.count(bytes.size() - offset, "byte")
            + " could not be used");
  }

  private void takeSideband(boolean mayBeCompressed) {
    try {
      census.countSideband(record);
      switch (record.type()) {
        case RecordType.ATTR -> events.addFromRecord(record.body());
        case RecordType.EVENT_TYPE -> events.addOldType(record.body());
        case RecordType.EVENT_UPDATE -> events.update(record.body());
        case RecordType.FEATURE -> takeFeature(record.body());
        case RecordType.TRACING_DATA -> features.add(Features.TRACING_DATA, record.payload());
        case RecordType.BUILD_ID ->
            features.addBuildId(record.bytes().slice(record.offset(), record.size()));
        case RecordType.CALLCHAIN_DEFERRED -> deferredChains.add(record, streams.getLast());
        case RecordType.COMPRESSED, RecordType.COMPRESSED2 -> decompress(mayBeCompressed);
        default -> {}
      }
    } catch (MalformedException e) {
      damage.add(record, e);
    }
  }

  private void takeFeature(Bytes body) {
    features.add(Math.clamp(body.u64(0), 0, Integer.MAX_VALUE), body.slice(8, body.size() - 8));
  }

  private void decompress(boolean allowed) {
    if (!allowed) {
      throw record.malformed("compressed data holds more compressed data");
    }
    if (decompressor == null) {
      decompressor = new Decompressor(record.bytes().name());
    }
    decompressor.add(record);
  }
}
