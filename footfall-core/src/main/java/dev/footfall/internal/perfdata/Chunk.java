package dev.footfall.internal.perfdata;

/** A run of whole records that one thread can read while others read other runs. */
public final class Chunk {
  /** Reading a page again costs a fault, which is worth avoiding only in a smaller recording. */
  private static final long LARGE = 512 << 20;

  final RecordStream stream;
  final long start;
  final long end;

  Chunk(RecordStream stream, long start, long end) {
    this.stream = stream;
    this.start = start;
    this.end = end;
  }

  /** Follows a reading, so that a large recording never counts whole as this process's memory. */
  void release() {
    if (stream.bytes().size() >= LARGE) {
      stream.bytes().slice(start, end - start).unload();
    }
  }
}
