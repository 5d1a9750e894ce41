package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.NamedCode;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.unwind.Unwinder.End;

/** Counts the stacks that do not reach their root, and has the frames that mark them. */
public final class CutStacks {
  private static final CodeObject TRUNCATED = marker("[truncated]");
  private static final CodeObject FAILED = marker("[unwinding failed]");
  private static final int LARGEST_COPY = 65528;

  /** Below one stack in this many, it is a note: a few are always sampled at a bad moment. */
  private static final int NEGLIGIBLE = 100;

  private long stacks;
  private long truncated;
  private long failed;

  /** The root frame of a stack that is not whole. */
  public static CodeObject markerOf(End end) {
    return end == End.TRUNCATED ? TRUNCATED : FAILED;
  }

  public void count(End end) {
    stacks++;
    truncated += end == End.TRUNCATED ? 1 : 0;
    failed += end == End.FAILED ? 1 : 0;
  }

  public void add(CutStacks other) {
    stacks += other.stacks;
    truncated += other.truncated;
    failed += other.failed;
  }

  public void report(String recording, EventAttr attr, Diagnostics diagnostics) {
    tell(recording, truncated, TRUNCATED, whyTruncated(attr), diagnostics);
    tell(
        recording,
        failed,
        FAILED,
        "the code below it has neither call-frame information nor a frame pointer, or its file was"
            + " not found (see --symfs)",
        diagnostics);
  }

  private static String whyTruncated(EventAttr attr) {
    if (!attr.samples(SampleField.STACK_USER)) {
      return "the kernel follows only so many frames; raise kernel.perf_event_max_stack";
    }
    return "the sample's copy of the stack ends there"
        + (attr.userStackSize() < LARGEST_COPY
            ? "; record with --call-graph dwarf," + LARGEST_COPY
            : "; for deeper stacks of native code, keep frame pointers and record with --call-graph fp");
  }

  private void tell(
      String recording, long count, CodeObject marker, String why, Diagnostics diagnostics) {
    if (count == 0) {
      return;
    }
    String message =
        (recording + ": " + count + " of " + Text.count(stacks, "stack"))
            + (" (" + Text.percent(count, stacks) + ") cut short under " + marker.path())
            + (": " + why);
    if (count * NEGLIGIBLE < stacks) {
      diagnostics.note(message);
    } else {
      diagnostics.warn(message);
    }
  }

  private static CodeObject marker(String name) {
    return new NamedCode(name, CodeKind.NATIVE, name, 1);
  }
}
