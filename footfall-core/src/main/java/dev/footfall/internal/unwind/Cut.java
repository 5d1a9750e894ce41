package dev.footfall.internal.unwind;

import dev.footfall.internal.unwind.Unwinder.End;

/**
 * Why a walk ended early.
 *
 * @param number what stands for the cause in a recording, so it never changes. Those from 100 on
 *     are the runtimes'.
 * @param why the end of a message to the user, with a cure only where that works
 */
public record Cut(int number, End end, String why) {
  Cut worded(String otherwise) {
    return new Cut(number, end, otherwise);
  }
}
