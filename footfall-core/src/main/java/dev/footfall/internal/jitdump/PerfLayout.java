package dev.footfall.internal.jitdump;

/**
 * perf's jitdump. Fields have the same size for every word size, and records need no padding.
 *
 * <pre>
 * header   u32 magic, version, size, machine, reserved, pid; u64 time, flags
 * record   u32 id, size; u64 time; then
 *   load     u32 pid, tid; u64 vma, code address, size, index; name NUL; code
 *   move     u32 pid, tid; u64 vma, old address, new address, size, index
 *   lines    u64 code address, count; each: u64 address; u32 line, column; file NUL
 *   unwind   u64 size, header size, mapped size; data
 * </pre>
 */
final class PerfLayout {
  static final int MAGIC = 0x4a695444;
  static final int VERSION = 1;
  static final int HEADER_SIZE = 40;
  static final long CYCLES_FLAG = 1;

  static final int LOAD = 0;
  static final int MOVE = 1;
  static final int LINES = 2;
  static final int CLOSE = 3;
  static final int UNWIND = 4;

  /** What comes before the file name in a line entry. */
  static final int LINE_ENTRY_SIZE = 16;

  private PerfLayout() {}
}
