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
 */
public record StackOptions(
    SampleFilter samples,
    @Nullable Pattern focus,
    @Nullable Pattern ignore,
    SampleWeight weight,
    boolean inline,
    boolean demangle) {
  public static final StackOptions DEFAULT =
      new StackOptions(SampleFilter.ALL, null, null, SampleWeight.PERIOD, true, true);
}
