package dev.footfall.internal.perfdata;

import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * Merges records by time. A file is a row of runs that are each in order, one for every time that a
 * CPU's ring was drained, so this needs memory for the runs only and does not rely on
 * FINISHED_ROUND records, which not all recorders write.
 */
final class TimeOrder {
  private static final class Run implements Comparable<Run> {
    final RecordStream stream;
    long offset;
    long end;
    long time;

    Run(RecordStream stream, long offset, long time) {
      this.stream = stream;
      this.offset = offset;
      this.time = time;
    }

    @Override
    public int compareTo(Run other) {
      return time != other.time
          ? Long.compare(time, other.time)
          : Long.compare(stream.base() + offset, other.stream.base() + other.offset);
    }
  }

  private final PriorityQueue<Run> runs = new PriorityQueue<>();
  private final PerfRecord record;

  TimeOrder(List<Chunk> chunks, PerfRecord record) {
    this.record = record;
    chunks.forEach(this::findRuns);
  }

  void forEach(Consumer<PerfRecord> action) {
    for (Run run = runs.poll(); run != null; run = runs.poll()) {
      Run rival = runs.peek();
      record.moveTo(run.stream, run.offset);
      do {
        run.offset = record.end();
        action.accept(record);
        if (run.offset < run.end) {
          record.moveTo(run.stream, run.offset);
          run.time = timeAfter(run.time);
        }
      } while (run.offset < run.end && (rival == null || run.compareTo(rival) < 0));
      if (run.offset < run.end) {
        runs.add(run);
      }
    }
  }

  private void findRuns(Chunk chunk) {
    Run run = null;
    long previous = 0;
    for (long offset = chunk.start; offset < chunk.end; offset = record.end()) {
      record.moveTo(chunk.stream, offset);
      long time = timeAfter(previous);
      if (run == null || time < previous) {
        run = new Run(chunk.stream, offset, time);
        runs.add(run);
      }
      run.end = record.end();
      previous = time;
    }
  }

  /** A record with no time stays behind the one before it. */
  private long timeAfter(long previous) {
    long time = record.time();
    return time == PerfRecord.NO_TIME ? previous : time;
  }
}
