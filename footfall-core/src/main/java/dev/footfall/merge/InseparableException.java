package dev.footfall.merge;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.fleet.Sources;
import java.util.function.Supplier;

/**
 * Some sources would have to be taken out of a sum: two large merges share a part of theirs, or a
 * choice of hosts or times cuts through one. Unlike a damaged input, this is no reason to skip a
 * file and go on.
 */
public final class InseparableException extends FootfallException {
  private static final long serialVersionUID = 1L;

  InseparableException(String message) {
    super(message);
  }

  static <R> R translating(Supplier<R> work) {
    try {
      return work.get();
    } catch (Sources.Inseparable e) {
      throw new InseparableException(String.valueOf(e.getMessage()));
    }
  }
}
