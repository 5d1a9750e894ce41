package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;

/**
 * Gives the path of the cgroup that samples know by its id.
 *
 * @param path from the root of the hierarchy, such as {@code /system.slice/ssh.service}
 */
public record CgroupRecord(long id, String path) {
  public static CgroupRecord read(PerfRecord record) {
    Bytes body = record.body();
    return new CgroupRecord(body.u64(0), body.paddedString(8, body.size() - 8));
  }
}
