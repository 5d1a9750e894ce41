package dev.footfall.internal.probe.plan;

/**
 * What the probes are wanted for.
 *
 * @param latency whether each function gets a second probe, on its exits
 * @param kernelReturns whether returns are caught by the kernel, which replaces the return address
 * @param callers whether hits fetch the return address that frame pointers would skip
 */
public record PlanOptions(boolean latency, boolean kernelReturns, boolean callers) {}
