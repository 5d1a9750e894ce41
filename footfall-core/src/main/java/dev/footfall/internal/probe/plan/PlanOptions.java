package dev.footfall.internal.probe.plan;

/**
 * What the probes are wanted for.
 *
 * @param latency whether each function gets a second probe, on its exits
 * @param kernelReturns whether returns are caught by the kernel, which replaces the return address
 * @param callers whether hits fetch the return address that frame pointers would skip
 */
public record PlanOptions(boolean latency, boolean kernelReturns, boolean callers, Reader reader) {
  /** Who gets the hits. */
  public enum Reader {
    /** Another tool, which takes each firing for a hit. */
    OTHER_TOOL,
    /** footfall, which keeps no stacks. */
    SUMMARY,
    /** footfall, which keeps each hit with its place and stack. */
    RECORDING
  }

  /** For definitions that any tool can use. */
  public PlanOptions(boolean latency, boolean kernelReturns, boolean callers) {
    this(latency, kernelReturns, callers, Reader.OTHER_TOOL);
  }
}
