package dev.footfall.internal.capture.stacks;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.Sample;

/**
 * The kernel stops copying a stack at a page that was never touched, as in a frame with a large
 * buffer. Reading such a page from outside maps it, still all zeros and at no cost in memory.
 */
public final class UntouchedPages {
  private static final int MOST_BYTES = 256 << 10;

  private UntouchedPages() {}

  /** Maps those at which a sample's copy has ended, for its thread's later samples. */
  static void mapAbove(Sample sample, Memories memories) {
    long end = CallGraph.abi().stackPointerOf(sample) + sample.userStack().size();
    memories.read(end, new byte[CallGraph.LARGEST_COPY], 0, CallGraph.LARGEST_COPY);
  }

  /**
   * Maps those of the main threads of a running process and its descendants, so that even the first
   * samples are whole. Other threads' are mapped once a sample has met one.
   */
  public static void mapBeforeSampling(int root) {
    byte[] ignored = new byte[MOST_BYTES];
    for (int pid : Tasks.family(root)) {
      try (ProcessMemory memory = ProcessMemory.open(pid)) {
        for (ProcessMaps.Region region : ProcessMaps.read(pid).regions()) {
          if (region.path().equals("[stack]")) {
            int length = (int) Math.min(region.size(), MOST_BYTES);
            memory.readSome(region.end() - length, ignored, 0, length);
          }
        }
      } catch (FootfallException goneOrForbidden) {
        // A stack that is then cut short says why.
      }
    }
  }
}
