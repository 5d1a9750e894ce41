package dev.footfall.internal.jitdump;

import dev.footfall.agent.JitFormat;
import java.nio.ByteOrder;

/**
 * What a dump says of itself.
 *
 * @param pid as the process saw itself, or {@link DumpNames#NO_PID}
 * @param time when the dump was opened; not every writer uses the clock of its records here
 * @param countsCycles whether the header claims that times are the processor's cycle counter
 * @param signature the reserved word, by which some writers can be told
 */
public record DumpHeader(
    JitFormat format,
    DumpMachine target,
    ByteOrder order,
    int pid,
    long time,
    boolean countsCycles,
    int signature) {
  /** Marks our own dumps, whose line tables need none of the corrections that others' do. */
  static final int OWN_SIGNATURE = 0x666f6f74;

  /** The header of a dump that is to be written. */
  public static DumpHeader forWriting(
      JitFormat format, DumpMachine target, ByteOrder order, int pid, long time) {
    return new DumpHeader(format, target, order, pid, time, false, OWN_SIGNATURE);
  }
}
