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
  public static final int MISC_DATA = 1 << 13;
  public static final int MISC_BUILD_ID = 1 << 14;

  public static MmapRecord read(PerfRecord record) {
    Bytes body = record.body();
    boolean second = record.type() == RecordType.MMAP2;
    int path = second ? 64 : 32;
    int idSize = second && (record.misc() & MISC_BUILD_ID) != 0 ? body.u8(32) : 0;
    return new MmapRecord(
        body.i32(0),
        body.i32(4),
        body.u64(8),
        body.u64(16),
        body.u64(24),
        (record.misc() & MISC_DATA) == 0,
        body.paddedString(path, body.size() - path),
        idSize == 0 ? null : BuildIdEntry.hex(body, 36, idSize));
  }
}
