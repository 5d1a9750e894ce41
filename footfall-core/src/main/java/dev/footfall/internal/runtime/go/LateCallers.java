package dev.footfall.internal.runtime.go;

import static dev.footfall.internal.unwind.StackFrame.UNKNOWN;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.perfdata.StoredChain;
import dev.footfall.internal.runtime.go.GoSite.Kind;
import dev.footfall.internal.tables.RecentMap;
import dev.footfall.internal.unwind.OtherStacks;
import dev.footfall.internal.unwind.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a goroutine's frames from its process, where a sample on the system stack has no way to
 * them: the thread is blocked, or C code has used the frame pointer for something else.
 *
 * <p>The goroutine may have run on since. So frames count only if they begin at the sample's depth,
 * each is a call of the one before and links to the next, and they reach the goroutine's root.
 */
final class LateCallers {
  private static final int MOST_DEPTHS = 1024;
  private static final int CALLS_PER_DEPTH = 16;

  private record Depth(int pid, long bias, long bytes) {}

  /** {@code function} is the link-time address of the C code that it called. */
  private record CallOfC(long function, LongArrayList callers) {}

  /** The latest of each are last. */
  private final Map<Depth, List<CallOfC>> seen = new RecentMap<>(MOST_DEPTHS);

  private long lastNeed;

  /** By {@link System#nanoTime}; 0 if no sample has needed its process yet. */
  long lastNeed() {
    return lastNeed;
  }

  /** A sample needs its process, which is the more likely to be unchanged the sooner it is read. */
  void noteNeed() {
    lastNeed = System.nanoTime();
  }

  /** The places of the callers of a frame whose frame pointer leads to its goroutine's stack. */
  static @Nullable LongArrayList aboveRecord(
      GoCode code, long bias, long record, OtherStacks memory) {
    long sp = code.abi.callerSpOfRecord(record, memory.load(record));
    return walk(code, bias, memory.load(record + Long.BYTES), sp, null, memory);
  }

  /**
   * The places of the callers of a call of C. If that has returned, they are those of the latest
   * call of the same function at the same depth.
   */
  @Nullable LongArrayList ofCall(
      GoCode code, long bias, GoSite site, StackFrame frame, OtherStacks memory) {
    noteNeed();
    long goroutine = frame.load(frame.sp() + code.notesOf(site).goroutine());
    long depth = frame.load(frame.sp() + code.notesOf(site).depth());
    long sp = memory.load(goroutine + GoAbi.STACK_END) - depth;
    long callerSp = code.abi.callerSp(sp, site.frameSize());
    long pc = memory.load(code.abi.returnSlot(sp, site.frameSize()));
    LongArrayList callers = walk(code, bias, pc, callerSp, site, memory);
    List<CallOfC> calls =
        seen.computeIfAbsent(new Depth(frame.pid(), bias, depth), _ -> new ArrayList<>());
    if (callers != null) {
      long function = memory.load(code.abi.firstArgument(callerSp)) - bias;
      calls.removeIf(call -> call.function == function);
      calls.add(new CallOfC(function, callers));
      if (calls.size() > CALLS_PER_DEPTH) {
        calls.removeFirst();
      }
    }
    for (CallOfC call : calls.reversed()) {
      if (code.mayReach(call.function, frame.calleePlace() - bias)) {
        return call.callers;
      }
    }
    return null;
  }

  private static @Nullable LongArrayList walk(
      GoCode code,
      long bias,
      long firstPc,
      long firstSp,
      @Nullable GoSite first,
      OtherStacks memory) {
    LongArrayList places = new LongArrayList();
    GoSite callee = first;
    long link = UNKNOWN;
    for (long pc = firstPc, sp = firstSp; places.size() < StoredChain.MOST_FRAMES; ) {
      boolean isExact =
          callee != null && (callee.kind() == Kind.INJECTED || callee.kind() == Kind.CALLED_BY_C);
      long place = isExact ? pc : pc - 1;
      GoSite site = code.siteAt(place - bias);
      if (site == null || (callee != null && !isExact && !code.mayCall(pc - bias, callee))) {
        return null;
      }
      places.add(place);
      if (site.kind() == Kind.ROOT) {
        return places;
      }
      if (site.frameSize() > 0) {
        long record = code.abi.record(sp, site.frameSize());
        if (link != UNKNOWN && link != record && site.kind() != Kind.CALLED_BY_C) {
          return null;
        }
        link = site.kind() == Kind.ORDINARY ? memory.load(record) : UNKNOWN;
      }
      pc = memory.load(code.abi.returnSlot(sp, site.frameSize()));
      sp = code.abi.callerSp(sp, site.frameSize());
      callee = site.kind() == Kind.LEFT_STACK ? null : site;
    }
    return null;
  }
}
