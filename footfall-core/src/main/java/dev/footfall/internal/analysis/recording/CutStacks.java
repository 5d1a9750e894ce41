package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.NamedCode;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.unwind.Unwinder.End;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts the stacks that do not reach their root, and has the frames that mark them. */
public final class CutStacks {
  private static final CodeObject TRUNCATED = marker("[truncated]");
  private static final CodeObject FAILED = marker("[unwinding failed]");

  /** Below one stack in this many, it is a note: a few are always sampled at a bad moment. */
  static final int NEGLIGIBLE = 100;

  private final Map<String, Long> truncated = new TreeMap<>();
  private final Map<String, Long> failed = new TreeMap<>();
  private long stacks;

  /** The root frame of a stack that is not whole. */
  public static CodeObject markerOf(End end) {
    return end == End.TRUNCATED ? TRUNCATED : FAILED;
  }

  public static boolean isMarker(String function) {
    return function.equals(TRUNCATED.path()) || function.equals(FAILED.path());
  }

  /** {@code why} is as {@link CallStack#whyCut}. */
  public void count(End end, String why) {
    stacks++;
    if (end != End.WHOLE) {
      (end == End.TRUNCATED ? truncated : failed).merge(why, 1L, Long::sum);
    }
  }

  public void countWhole() {
    stacks++;
  }

  /** Several threads may call this, though no other method. */
  public synchronized void add(CutStacks other) {
    stacks += other.stacks;
    other.truncated.forEach((why, count) -> truncated.merge(why, count, Long::sum));
    other.failed.forEach((why, count) -> failed.merge(why, count, Long::sum));
  }

  public void report(String recording, Diagnostics diagnostics) {
    tell(recording, truncated, TRUNCATED, diagnostics);
    tell(recording, failed, FAILED, diagnostics);
  }

  /** A line for each cause. The commonest is a warning even if only all together are many. */
  private void tell(
      String recording, Map<String, Long> byCause, CodeObject marker, Diagnostics diagnostics) {
    List<Map.Entry<String, Long>> causes = new ArrayList<>(byCause.entrySet());
    causes.sort((a, b) -> Long.compare(b.getValue(), a.getValue()));
    long all = 0;
    for (long count : byCause.values()) {
      all += count;
    }
    for (int i = 0; i < causes.size(); i++) {
      long count = causes.get(i).getValue();
      String message =
          (recording + ": " + count + " of " + Text.count(stacks, "stack"))
              + (" (" + Text.percent(count, stacks) + ") cut short under " + marker.path())
              + (": " + causes.get(i).getKey());
      if ((i == 0 ? all : count) * NEGLIGIBLE < stacks) {
        diagnostics.note(message);
      } else {
        diagnostics.warn(message);
      }
    }
  }

  private static CodeObject marker(String name) {
    return new NamedCode(name, CodeKind.NATIVE, name, 1);
  }
}
