package dev.footfall.probes;

import java.util.Map;

/**
 * One firing of a probe.
 *
 * @param site where it fired
 * @param pid the process
 * @param tid the thread
 * @param time in nanoseconds, on the clock of {@link System#nanoTime}
 * @param arguments by name, in the order of the spec. Each is a {@code Long}, a {@code Double}, a
 *     {@code String} or a {@code List} of numbers. One without a value at this site is absent.
 */
public record ProbeHit(
    ProbeSite site, int pid, int tid, long time, Map<String, Object> arguments) {}
