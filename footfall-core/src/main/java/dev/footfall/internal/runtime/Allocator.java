package dev.footfall.internal.runtime;

import dev.footfall.internal.perfdata.Sample;
import java.util.List;
import java.util.OptionalLong;

/**
 * The allocator of one running process. Its threads fill buffers of their own, and only an object
 * that does not fit in what is left passes a breakpoint. Not thread-safe.
 */
public interface Allocator extends AutoCloseable {
  /**
   * An object that did not fit.
   *
   * @param type as it is written in source
   * @param newBuffer the size of the buffer that it begins; 0 if the thread keeps its old one
   */
  record Allocation(String type, long size, long newBuffer) {}

  /** The addresses of the instructions that such objects pass. */
  List<Long> breakpoints();

  /** Reads a sample, with its registers, that was taken at one of the breakpoints. */
  Allocation read(Sample hit);

  /** Whether a frame at this address is the allocator's own, and not one that asked it. */
  boolean isOwnFrame(long address);

  /** The process's own count of all that it has allocated, if that can be read now. */
  OptionalLong allocatedBytes();

  /** How a user makes the buffers small, for a message. */
  String smallerBuffers();

  /** Makes later answers see the process as it is now. */
  void refresh();

  @Override
  void close();
}
