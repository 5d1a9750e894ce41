package dev.footfall.internal.model.script;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named address. Samples share sites, so a writer can keep what it made of each.
 *
 * @param number small, and this site's alone
 * @param function the one that the compiler emitted; null if it has no name
 * @param fileOffset -1 where the code is not in a mapped file
 * @param symbolOffset how far the address is from the start of the outermost function
 * @param levels innermost first, and never empty; all but the last are inlined
 */
public record Site(
    int number,
    String file,
    @Nullable String function,
    long fileOffset,
    long symbolOffset,
    List<Level> levels) {
  /**
   * One function at a site.
   *
   * @param function null if it has no name
   * @param source such as {@code parse.c:12}; null if it is unknown or was not asked for
   */
  public record Level(@Nullable String function, @Nullable String source) {}
}
