package dev.footfall.internal.facade;

import static java.util.Objects.requireNonNull;

import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.stacks.FrameOptions;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.profiles.SampleWeight;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The options that choose stacks by their functions, and say how those are named. */
public final class StackSettings {
  private @Nullable Pattern focus;
  private @Nullable Pattern ignore;
  private boolean inline = true;
  private boolean demangle = true;
  private final List<Pattern> hidden = new ArrayList<>();
  private final Set<String> languages = new HashSet<>();
  private boolean allFrames;
  private boolean collapseRecursion;
  private boolean eachThread;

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

  public void addHidden(Pattern function) {
    hidden.add(requireNonNull(function));
  }

  public void addLanguage(String name) {
    List<String> known = new ArrayList<>(List.of(Frame.NATIVE, Frame.KERNEL));
    Runtimes.ALL.stream()
        .map(LanguageRuntime::language)
        .filter(Objects::nonNull)
        .forEach(known::add);
    String language = name.toLowerCase(Locale.ROOT);
    if (!known.contains(language)) {
      throw new IllegalArgumentException("'" + name + "' is not one of " + known);
    }
    languages.add(language);
  }

  public void setAllFrames(boolean enabled) {
    allFrames = enabled;
  }

  public void setCollapseRecursion(boolean enabled) {
    collapseRecursion = enabled;
  }

  public void setEachThread(boolean enabled) {
    eachThread = enabled;
  }

  public StackOptions options(SampleFilter samples, SampleWeight weight) {
    return options(samples, weight, false);
  }

  public StackOptions options(SampleFilter samples, SampleWeight weight, boolean tiers) {
    FrameOptions frames =
        new FrameOptions(
            allFrames, List.copyOf(hidden), Set.copyOf(languages), collapseRecursion, tiers);
    return new StackOptions(samples, focus, ignore, weight, inline, demangle, frames, eachThread);
  }
}
