package dev.footfall.internal.perfdata;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Writes a recording again without compression, for readers that cannot undo it. */
public final class PlainCopy {
  /** A reader may keep all records in memory until it is told that none is older. */
  private static final int RECORDS_IN_A_ROUND = 1 << 14;

  private final PerfData data;
  private final Bytes file;
  private final boolean isPipe;
  private final ByteSink round = new ByteSink();
  private long count;
  private long size;

  public PlainCopy(PerfData data) {
    this.data = data;
    file = data.files().getFirst();
    if (file.u64(0) != FileHeader.MAGIC) {
      throw new FootfallException(data.name() + ": a big-endian recording cannot be rewritten");
    }
    if (data.features().section(Features.AUXTRACE) != null) {
      // Its index holds offsets in the file.
      throw new FootfallException(data.name() + ": a processor trace cannot be rewritten");
    }
    isPipe = file.u64(8) == FileHeader.PIPE_SIZE;
    UserRecords.append(RecordType.FINISHED_ROUND, new ByteSink(), round);
  }

  public void writeTo(OutputStream out) throws IOException {
    if (isPipe) {
      out.write(file.toArray(0, FileHeader.PIPE_SIZE));
      copyRecords(out);
      return;
    }
    SortedMap<Integer, ByteSink> features = new TreeMap<>();
    for (int feature = 0; feature <= Features.HIGHEST; feature++) {
      Bytes section = data.features().section(feature);
      if (section != null && feature != Features.COMPRESSED) {
        features.put(feature, new ByteSink().bytes(section));
      }
    }
    size = 0;
    forEachPart(part -> size += part.length);
    long start = file.u64(FileHeader.DATA);
    ByteSink header = new ByteSink().bytes(file.slice(0, FileHeader.DATA));
    header.u64(start).u64(size).u64(0).u64(0).bytes(FileLayout.bitmapOf(features.keySet()));
    header.bytes(file.slice(FileHeader.FILE_SIZE, start - FileHeader.FILE_SIZE)).writeTo(out);
    copyRecords(out);
    FileLayout.tableOf(features, start + size).writeTo(out);
  }

  private void copyRecords(OutputStream out) {
    forEachPart(part -> {
      try {
        out.write(part);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    });
  }

  private void forEachPart(Consumer<byte[]> action) {
    count = 0;
    data.forEachInTimeOrder(record -> {
      if (isKept(record)) {
        action.accept(record.bytes().toArray(record.offset(), record.end() - record.offset()));
        if (++count % RECORDS_IN_A_ROUND == 0) {
          action.accept(round.toArray());
        }
      }
    });
  }

  private boolean isKept(PerfRecord record) {
    return switch (record.type()) {
      case RecordType.COMPRESSED, RecordType.COMPRESSED2, RecordType.FINISHED_ROUND -> false;
      case RecordType.FEATURE -> isPipe && record.body().u64(0) != Features.COMPRESSED;
      default -> true;
    };
  }
}
