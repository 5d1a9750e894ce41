package dev.footfall.internal.analysis.stacks;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Which frames of a stack are shown. None of this changes a stack's weight.
 *
 * @param plumbing whether the frames that only serve a runtime's language are shown
 * @param hide leaves out the frames in whose function's name one of these is found
 * @param languages keeps only the frames in these; empty for all
 * @param tiers whether a function has another name where it was interpreted
 */
public record FrameOptions(
    boolean plumbing,
    List<Pattern> hide,
    Set<String> languages,
    boolean collapseRecursion,
    boolean tiers) {
  public static final FrameOptions DEFAULT =
      new FrameOptions(false, List.of(), Set.of(), false, false);
}
