package dev.footfall.internal.analysis.stacks;

import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.known.Runtimes;
import java.util.Arrays;
import java.util.function.BiPredicate;

/** Tells the unnamed code that will be left out as plumbing, and so deserves no warning. */
final class UnnamedPlumbing {
  private static final int NOT_ASKED = -1;

  private final Location[] locations;

  // For each place, a bit for each runtime: those that it serves, and that in whose language it is.
  private final int[] serves;
  private final int[] isCodeOf;

  UnnamedPlumbing(Location[] locations) {
    this.locations = locations;
    serves = new int[locations.length];
    Arrays.fill(serves, NOT_ASKED);
    isCodeOf = serves.clone();
  }

  /** For a stack that is a thread followed by places. */
  int runtimesServed(int[] stack, int length) {
    int served = 0;
    for (int i = 1; i < length; i++) {
      served |= servedBy(stack[i]);
    }
    int present = 0;
    for (int i = 1; i < length && (served & ~present) != 0; i++) {
      present |= runtimesOf(stack[i]);
    }
    return served & present;
  }

  /** No runtime for a place that has a name. */
  int servedBy(int place) {
    if (serves[place] == NOT_ASKED) {
      Location at = locations[place];
      serves[place] =
          at.isNamed() ? 0 : ask(at, (runtime, frame) -> runtime.isPlumbing(frame, at.file()));
    }
    return serves[place];
  }

  private int runtimesOf(int place) {
    if (isCodeOf[place] == NOT_ASKED) {
      Location at = locations[place];
      isCodeOf[place] =
          ask(
              at,
              (runtime, frame) ->
                  runtime.isInLanguage(frame, at.file()) && !runtime.isPlumbing(frame, at.file()));
    }
    return isCodeOf[place];
  }

  private static int ask(Location location, BiPredicate<LanguageRuntime, Frame> question) {
    int runtimes = 0;
    for (int i = 0; i < Runtimes.ALL.size(); i++) {
      for (Frame frame : location.frames()) {
        runtimes |= question.test(Runtimes.ALL.get(i), frame) ? 1 << i : 0;
      }
    }
    return runtimes;
  }
}
