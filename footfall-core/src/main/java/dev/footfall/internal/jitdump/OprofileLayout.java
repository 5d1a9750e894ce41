package dev.footfall.internal.jitdump;

/**
 * OProfile's dump. Times are whole seconds, and everything is padded to 8 bytes, maybe with
 * garbage.
 *
 * <pre>
 * header   u32 magic, version, size, BFD architecture, BFD machine, padding (not on i386);
 *          u64 time; BFD target NUL
 * record   u32 id, size; u64 time; then
 *   load     u64 vma, code address; u32 size, padding; name NUL; code, unless its address is 0
 *   unload   u64 vma
 *   lines    u64 code address; u32 count, padding; each, unaligned: word vma; u32 line; file NUL
 * </pre>
 */
final class OprofileLayout {
  static final int MAGIC = 0x4f74496a;
  static final int VERSION = 1;
  static final int ALIGNMENT = 8;

  static final int LOAD = 0;
  static final int UNLOAD = 1;
  static final int CLOSE = 2;
  static final int LINES = 3;

  private OprofileLayout() {}
}
