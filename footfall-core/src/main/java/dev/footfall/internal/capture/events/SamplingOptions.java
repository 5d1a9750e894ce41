package dev.footfall.internal.capture.events;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a user asked to have sampled.
 *
 * @param events names, or lists of names, as perf spells them; none for the best clock there is
 * @param frequency samples a second on each running thread, unless there is a period; or {@link
 *     #USUAL_RATE}
 * @param period how many events make a sample, or 0
 * @param callGraph null to have it chosen by the target
 * @param slowdown the share by which emulated branches may slow a thread, at the usual rate
 * @param tuneRuntime whether a runtime that we start gets the options that improve its profile
 */
public record SamplingOptions(
    List<String> events,
    long frequency,
    long period,
    @Nullable CallGraph callGraph,
    boolean branches,
    double slowdown,
    boolean tuneRuntime) {
  /** Just off a round number, so that samples do not keep step with a program's timers. */
  public static final int DEFAULT_FREQUENCY = 999;

  /** The frequency that leaves the choice to the recorder. */
  public static final int USUAL_RATE = 0;

  public static final double DEFAULT_SLOWDOWN = 0.01;

  /** The frequency at which the kernel is to sample. */
  long kernelFrequency() {
    return frequency == USUAL_RATE ? DEFAULT_FREQUENCY : frequency;
  }

  /** With this frequency, unless the user has chosen one. */
  public SamplingOptions usuallyAt(long hertz) {
    long chosen = frequency == USUAL_RATE ? hertz : frequency;
    return new SamplingOptions(events, chosen, period, callGraph, branches, slowdown, tuneRuntime);
  }

  SamplingOptions withoutPeriod() {
    return new SamplingOptions(events, frequency, 0, callGraph, branches, slowdown, tuneRuntime);
  }

  public SamplingOptions withoutBranches() {
    return new SamplingOptions(events, frequency, period, callGraph, false, slowdown, tuneRuntime);
  }
}
