package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * An MMAP or MMAP2 record.
 *
 * @param fileOffset for the kernel itself, the address of the symbol that its path ends with
 * @param buildId null unless it was recorded with {@code --buildid-mmap}
 */
public record MmapRecord(
    int pid,
    int tid,
    long start,
    long size,
    long fileOffset,
    boolean executable,
    String path,
    @Nullable String buildId) {
  /** The kernel writes no longer one. Of a longer one, the end is kept, which names the file. */
  private static final int LONGEST_PATH = 4096;

  public static final int MISC_DATA = 1 << 13;
  public static final int MISC_BUILD_ID = 1 << 14;

  /**
   * What only an MMAP2 record has. Device and inode mean nothing where there is a build id.
   *
   * @param permissions such as {@code r-xp}
   */
  public record Detail(long major, long minor, long inode, long generation, String permissions) {
    private static final int PROT_READ = 1;
    private static final int PROT_WRITE = 2;
    private static final int PROT_EXEC = 4;
    private static final int MAP_SHARED = 1;

    public static Detail read(PerfRecord record) {
      Bytes body = record.body();
      int protection = body.i32(56);
      String permissions =
          ((protection & PROT_READ) == 0 ? "-" : "r")
              + ((protection & PROT_WRITE) == 0 ? "-" : "w")
              + ((protection & PROT_EXEC) == 0 ? "-" : "x")
              + ((body.i32(60) & MAP_SHARED) == 0 ? "p" : "s");
      return new Detail(body.u32(32), body.u32(36), body.u64(40), body.u64(48), permissions);
    }
  }

  public static MmapRecord read(PerfRecord record) {
    Bytes body = record.body();
    boolean second = record.type() == RecordType.MMAP2;
    int path = second ? 64 : 32;
    int idSize = second && (record.misc() & MISC_BUILD_ID) != 0 ? body.u8(32) : 0;
    String name = body.paddedString(path, body.size() - path);
    return new MmapRecord(
        body.i32(0),
        body.i32(4),
        body.u64(8),
        body.u64(16),
        body.u64(24),
        (record.misc() & MISC_DATA) == 0,
        name.substring(Math.max(0, name.length() - LONGEST_PATH)),
        idSize == 0 ? null : BuildIdEntry.hex(body, 36, idSize));
  }
}
