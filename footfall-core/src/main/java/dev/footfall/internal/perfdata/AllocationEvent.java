package dev.footfall.internal.perfdata;

import dev.footfall.internal.model.report.Lead;
import org.jspecify.annotations.Nullable;

/**
 * How a recording holds allocations. They are samples of a software dummy event with this name,
 * whose periods are bytes. The leaf of a chain stands for the class: it is an address that no
 * program can use, at which a made-up mapping has the class's name in its path.
 */
public final class AllocationEvent {
  public static final String NAME = Lead.ALLOCATIONS;

  /** What reports give as the file of a class. */
  public static final String HEAP = "[heap objects]";

  private static final String PATH_PREFIX = HEAP + " ";
  private static final long FIRST_CLASS = 0x0a11L << 48;
  private static final int SPACING = 16;

  private AllocationEvent() {}

  /** The mapping for a process's class with this number. */
  public static MmapRecord mappingOf(int pid, int number, String className) {
    long address = FIRST_CLASS + (long) number * SPACING;
    return new MmapRecord(pid, pid, address, SPACING, 0, true, PATH_PREFIX + className, null);
  }

  /** Null for any other mapping. */
  public static @Nullable String classIn(MmapRecord mapping) {
    return mapping.path().startsWith(PATH_PREFIX)
        ? mapping.path().substring(PATH_PREFIX.length())
        : null;
  }
}
