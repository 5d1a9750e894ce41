package dev.footfall.internal.analysis.jit;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.GeneratedCode;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.jitdump.CodeEvent;
import dev.footfall.internal.jitdump.JitFunction;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether an address may have held another function than the one that a sample was given.
 *
 * @param reused the addresses that functions of different names had, at whatever times
 */
record Doubt(FoundDump found, RangeIndex reused) {
  /** A sample is in doubt if its address changed hands more often than this around its time. */
  private static final int MOST_CHANGES = 64;

  /**
   * Null if no sample can be in doubt.
   *
   * @param reusedInAny gets the {@link #reused} addresses too
   */
  static @Nullable Doubt of(
      FoundDump found, List<CodeEvent> events, RangeIndex.Builder reusedInAny) {
    if (found.timing() != null && found.timing().isExact()) {
      return null;
    }
    List<CodeEvent> ascending = new ArrayList<>(events);
    ascending.removeIf(event -> event instanceof CodeEvent.Unloaded);
    ascending.sort((a, b) -> Long.compareUnsigned(a.address(), b.address()));
    RangeIndex.Builder own = new RangeIndex.Builder();
    boolean any = false;
    CodeEvent furthest = null;
    for (CodeEvent event : ascending) {
      if (furthest != null
          && event.address() < end(furthest)
          && differ(event.function(), furthest.function())) {
        long end = Math.min(end(event), end(furthest));
        own.add(event.address(), end, 0);
        reusedInAny.add(event.address(), end, 0);
        any = true;
      }
      furthest = furthest == null || end(event) > end(furthest) ? event : furthest;
    }
    return any ? new Doubt(found, own.build()) : null;
  }

  boolean covers(CodeImage image, int pid, long time, long address) {
    if (reused.find(address) == RangeIndex.NONE) {
      return false;
    }
    JitFunction given = functionIn(image.resolve(pid, time, address));
    DumpTiming timing = found.timing();
    if (given == null || timing == null) {
      return given != null;
    }
    long until = timing.doubtAfter(time);
    long moment = timing.doubtBefore(time);
    for (int changes = 0; moment < until && changes < MOST_CHANGES; changes++) {
      Span span = image.resolve(pid, moment, address);
      JitFunction other = functionIn(span);
      if (other != null && differ(other, given)) {
        return true;
      }
      moment = span.until();
    }
    return moment < until;
  }

  /** The function there, if it is one of this dump's. */
  private @Nullable JitFunction functionIn(Span span) {
    Mapping mapping = span.mapping();
    return mapping != null
            && mapping.object() instanceof GeneratedCode code
            && code.path().equals(found.dump().name())
        ? code.function()
        : null;
  }

  private static boolean differ(JitFunction a, JitFunction b) {
    return !a.name().equals(b.name());
  }

  private static long end(CodeEvent event) {
    return event.address() + event.function().size();
  }
}
