package dev.footfall.internal.analysis.stacks;

import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.profiles.SampleWeight;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How samples become a stack profile.
 *
 * @param focus keeps only the stacks with a function whose name it is found in
 * @param ignore drops the stacks with a function whose name it is found in
 * @param inline whether inlined functions are frames of their own
 * @param eachThread whether the threads of a pool keep their own names
 */
public record StackOptions(
    SampleFilter samples,
    @Nullable Pattern focus,
    @Nullable Pattern ignore,
    SampleWeight weight,
    boolean inline,
    boolean demangle,
    FrameOptions frames,
    boolean eachThread) {
  public static final StackOptions DEFAULT =
      new StackOptions(
          SampleFilter.ALL,
          null,
          null,
          SampleWeight.PERIOD,
          true,
          true,
          FrameOptions.DEFAULT,
          false);

  public StackOptions withEvent(String event) {
    return new StackOptions(
        samples.withEvent(event), focus, ignore, weight, inline, demangle, frames, eachThread);
  }
}
