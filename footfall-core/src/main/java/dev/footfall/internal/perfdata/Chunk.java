package dev.footfall.internal.perfdata;

/** A run of whole records that one thread can read while others read other runs. */
public final class Chunk {
  final RecordStream stream;
  final long start;
  final long end;

  Chunk(RecordStream stream, long start, long end) {
    this.stream = stream;
    this.start = start;
    this.end = end;
  }
}
