package dev.footfall.internal.facade;

import static java.util.Objects.requireNonNull;

import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.profiles.SampleWeight;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The options that choose stacks by their functions, and say how those are named. */
public final class StackSettings {
  private @Nullable Pattern focus;
  private @Nullable Pattern ignore;
  private boolean inline = true;
  private boolean demangle = true;

  public void setFocus(Pattern function) {
    focus = requireNonNull(function);
  }

  public void setIgnore(Pattern function) {
    ignore = requireNonNull(function);
  }

  public void setInline(boolean enabled) {
    inline = enabled;
  }

  public void setDemangle(boolean enabled) {
    demangle = enabled;
  }

  public StackOptions options(SampleFilter samples, SampleWeight weight) {
    return new StackOptions(samples, focus, ignore, weight, inline, demangle);
  }
}
