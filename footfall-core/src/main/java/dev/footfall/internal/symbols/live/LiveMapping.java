package dev.footfall.internal.symbols.live;

import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.symbols.RecordedFile;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a file that a running process has mapped, and so how to recognize it.
 *
 * @param tid any thread that may still run: {@code /proc/PID} shows little once the first has gone
 * @param path as the kernel gave it, without its mark for a deleted file
 * @param inode 0 if unknown. The device is of no use: overlayfs and btrfs give another to {@code
 *     stat} than to a mapping.
 * @param since when it was mapped, or null if it is mapped now
 */
public record LiveMapping(
    int pid,
    int tid,
    long start,
    long end,
    String path,
    long inode,
    @Nullable String buildId,
    @Nullable Instant since) {

  public static LiveMapping of(int pid, ProcessMaps.Region region) {
    return new LiveMapping(
        pid,
        Tasks.livingThread(pid),
        region.start(),
        region.end(),
        region.path(),
        region.inode(),
        null,
        null);
  }

  /** Of a record with this time, which is 0 for what was mapped before the recording began. */
  public static LiveMapping of(MmapRecord mmap, long time, long inode) {
    long age = Clock.MONOTONIC.nanoseconds() - time;
    // In this order, a delay cannot make a file that was written just before the exec look newer.
    Instant since = time == 0 ? null : Instant.now().minusNanos(age);
    String path = RecordedFile.plainPath(mmap.path());
    long end = mmap.start() + mmap.size();
    return new LiveMapping(
        mmap.pid(), mmap.tid(), mmap.start(), end, path, inode, mmap.buildId(), since);
  }

  /** The same file, as the process has it now. */
  LiveMapping at(ProcessMaps.Region region) {
    return new LiveMapping(
        pid, tid, region.start(), region.end(), region.path(), region.inode(), buildId, since);
  }

  /** Whether a file's time lies between the mapping and now. A later one is a server's clock. */
  boolean isFollowedBy(Instant change) {
    return since != null && change.isAfter(since) && !change.isAfter(Instant.now());
  }
}
