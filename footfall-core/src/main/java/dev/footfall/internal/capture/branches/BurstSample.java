package dev.footfall.internal.capture.branches;

import com.carrotsearch.hppc.LongArrayList;

/**
 * One burst, kept until the recorder has caught up with its time.
 *
 * @param branches the source and the target of each, newest first
 * @param vtableReads the instruction and the address of each
 * @param end the thread's state at the burst's end
 */
record BurstSample(
    int pid,
    int tid,
    long time,
    long period,
    LongArrayList branches,
    LongArrayList vtableReads,
    EndState end) {
  /** In bytes, roughly. */
  long size() {
    return end.size() + (long) Long.BYTES * (branches.size() + vtableReads.size());
  }
}
