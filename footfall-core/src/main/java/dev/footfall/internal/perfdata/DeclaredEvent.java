package dev.footfall.internal.perfdata;

import java.util.List;

/**
 * An event of a recording that is being written. Where there are several, each should sample {@link
 * SampleField#IDENTIFIER}, so that a reader can tell their records apart.
 *
 * @param ids those of its counters: the kernel's, or any distinct numbers above 0
 */
public record DeclaredEvent(String name, AttrBuilder attr, List<Long> ids) {
  /** With the attributes by which the kernel writes its samples. */
  public DeclaredEvent forKernel() {
    return new DeclaredEvent(name, attr.forKernel(), ids);
  }
}
