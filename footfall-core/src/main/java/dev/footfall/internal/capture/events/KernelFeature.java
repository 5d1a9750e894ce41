package dev.footfall.internal.capture.events;

import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.SampleField;

/**
 * What perf events have gained since Linux 5.0, all of which a recorder does without. The kernel is
 * asked, since its version says little where a vendor has backported features.
 */
public enum KernelFeature {
  /** Linux 5.1. Without it, BPF programs that are loaded meanwhile have no names. */
  KERNEL_SYMBOLS(AttrBuilder.KSYMBOL, 0, 0),

  /** Linux 5.7. Without it, a warning says that samples have no cgroups. */
  CGROUPS(0, SampleField.CGROUP, 0),

  /** Linux 5.12. Without it, a mapped file is found by its inode, and read for its build id. */
  BUILD_IDS(AttrBuilder.BUILD_ID, 0, 0),

  /**
   * Linux 5.13: {@code inherit_thread} and {@code remove_on_exec}. Without it, other programs
   * inherit breakpoints too, and their hits are dropped.
   */
  OWN_THREADS_ONLY(EventAttr.INHERIT | 1L << 35 | 1L << 36, 0, 0),

  /** Linux 6.0. Without it, a loss that no record follows in its ring is not counted. */
  LOST_COUNTS(0, 0, EventAttr.READ_LOST),

  /**
   * Linux 6.12: an inherited event that samples its own count, which keeps the kernel from swapping
   * the events of related tasks. Without it, a probe's count is told as a lower bound after a fork.
   */
  NO_SWAPS(EventAttr.INHERIT, SampleField.READ | SampleField.TID, 0);

  private final long flags;
  private final long sampleFields;
  private final long readFormat;

  KernelFeature(long flags, long sampleFields, long readFormat) {
    this.flags = flags;
    this.sampleFields = sampleFields;
    this.readFormat = readFormat;
  }

  public boolean isPresent() {
    return Events.accepts(addTo(Events.dummy()));
  }

  AttrBuilder addTo(AttrBuilder attr) {
    attr.flags(flags).samples(sampleFields);
    return readFormat == 0 ? attr : attr.readFormat(readFormat);
  }

  AttrBuilder addIfPresentTo(AttrBuilder attr) {
    return isPresent() ? addTo(attr) : attr;
  }
}
