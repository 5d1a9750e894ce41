package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;

/**
 * A FORK or EXIT record.
 *
 * @param alreadyRunning whether the recorder made this up for a thread that it found running, whose
 *     mappings then follow in full
 */
public record TaskRecord(int pid, int parentPid, int tid, int parentTid, boolean alreadyRunning) {
  public static final int MISC_ALREADY_RUNNING = 1 << 13;

  public static TaskRecord read(PerfRecord record) {
    Bytes body = record.body();
    return new TaskRecord(
        body.i32(0),
        body.i32(4),
        body.i32(8),
        body.i32(12),
        (record.misc() & MISC_ALREADY_RUNNING) != 0);
  }
}
