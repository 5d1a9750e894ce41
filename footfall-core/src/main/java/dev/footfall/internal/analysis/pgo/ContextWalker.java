package dev.footfall.internal.analysis.pgo;

import static dev.footfall.internal.model.branches.BranchCounts.EXTERNAL;
import static dev.footfall.internal.model.branches.ContextCounts.ROOT;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.model.branches.ContextCounts;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.PairIndex;
import java.util.Arrays;

/**
 * Finds the callers of each branch in a sample. The call chain holds at the newest branch. Going
 * back from there, a call takes a caller off the stack and a return puts one on. One for each
 * thread.
 */
final class ContextWalker {
  /** The stack once a run was impossible. The older branches count with no callers. */
  private static final int LOST = -1;

  private static final long NO_CALL = 0;
  private static final int LONGEST_INSTRUCTION = 15;

  /** A branch as the code explains it. An end in the PLT or between instructions is external. */
  private static final class Edge {
    long from;
    long to;
    boolean isCall;
    boolean isReturn;

    /** The call that a return goes back to. */
    long call;

    /** The code is known to run straight from {@link #to} as far as this. */
    long straightUntil;
  }

  private final ProfiledBinary target;
  private final PairIndex edgeNumbers = new PairIndex();
  private Edge[] edges = new Edge[64];
  private final LongLongHashMap callsByReturn = new LongLongHashMap();
  private final LongIntHashMap unframed = new LongIntHashMap();

  /** Each stack as the stack below and a call, which is external for frames of other files. */
  private final PairIndex stacks = new PairIndex();

  /** By the stack after a branch and the branch's number, and the end of the run that followed. */
  private PairCounts steps = new PairCounts();

  ContextWalker(ProfiledBinary target) {
    this.target = target;
    stacks.intern(LOST, NO_CALL);
  }

  /**
   * Counts a sample. All addresses are link-time ones.
   *
   * @param chain the sampled address, then return addresses
   * @param branches laid out as {@link Sample#branches} has them
   */
  void add(long[] chain, int depth, long[] branches, int count, long repeats) {
    int stack = stackOf(chain, depth);
    Edge newer = null;
    for (int at = 0; at < count * Sample.BRANCH_WORDS; at += Sample.BRANCH_WORDS) {
      int number = edgeNumber(branches[at], branches[at + 1]);
      Edge edge = edges[number];
      if (edge.from == EXTERNAL && edge.to == EXTERNAL) {
        continue;
      }
      long runEnd = newer == null ? EXTERNAL : newer.from;
      if (newer != null && !canRun(edge, runEnd)) {
        steps.add((long) LOST << Integer.SIZE | number, EXTERNAL, repeats);
        stack = LOST;
      } else {
        steps.add((long) stack << Integer.SIZE | number, runEnd, repeats);
        stack = before(edge, stack);
      }
      newer = edge;
    }
  }

  /**
   * Whether a chain of frame pointers that starts here may lack a caller: the frame is not yet set
   * up in a function's first two instructions, and is gone in the last two.
   */
  boolean isUnframed(long address) {
    if (!unframed.containsKey(address)) {
      unframed.put(address, isInside(address) && isAtEdgeOfFunction(address) ? 1 : 0);
    }
    return unframed.get(address) != 0;
  }

  /** Whether a call ends at an address. */
  boolean isReturnAddress(long address) {
    long call = callBefore(address);
    return call != NO_CALL && call != EXTERNAL;
  }

  /** Moves what was counted. A frame of another file cuts a context: no compiler sees past it. */
  void drainInto(ContextCounts result) {
    int[] contexts = new int[stacks.size()];
    for (int i = 1; i < contexts.length; i++) {
      long call = stacks.second(i);
      contexts[i] = call == EXTERNAL ? ROOT : result.enter(contexts[(int) stacks.first(i)], call);
    }
    steps.forEach((step, runEnd, count) -> {
      int stack = (int) (step >> Integer.SIZE);
      Edge edge = edges[(int) step];
      if (runEnd != EXTERNAL) {
        result.addRange(stack == LOST ? ROOT : contexts[stack], edge.to, runEnd, count);
      }
      if (edge.to != EXTERNAL) {
        int context = stack == LOST || edge.from == EXTERNAL ? ROOT : contexts[before(edge, stack)];
        result.addBranch(context, edge.from, edge.to, count);
      }
    });
    steps = new PairCounts();
  }

  /** An address that follows no call was misread, and so were the frames beyond it. */
  private int stackOf(long[] chain, int depth) {
    int end = 1;
    while (end < depth && callBefore(chain[end]) != NO_CALL) {
      end++;
    }
    int stack = ROOT;
    for (int level = end - 1; level > 0; level--) {
      long call = callBefore(chain[level]);
      if (call != EXTERNAL || (stack != ROOT && isInside(chain[level - 1]))) {
        stack = stacks.intern(stack, call);
      }
    }
    return stack;
  }

  private int before(Edge edge, int stack) {
    if (stack == LOST) {
      return LOST;
    } else if (edge.isReturn) {
      return stacks.intern(stack, edge.call);
    }
    // A chain from a function's prologue lacks the call, and then there is nothing to take off.
    return edge.isCall && stacks.second(stack) == edge.from ? (int) stacks.first(stack) : stack;
  }

  private boolean canRun(Edge edge, long end) {
    if (edge.to == EXTERNAL || end == EXTERNAL) {
      return edge.to == end;
    }
    if (Long.compareUnsigned(end - edge.to, edge.straightUntil - edge.to) <= 0) {
      return true;
    }
    boolean straight = target.code().isStraight(edge.to, end);
    edge.straightUntil = straight ? end : edge.straightUntil;
    return straight;
  }

  private int edgeNumber(long from, long to) {
    int known = edgeNumbers.size();
    int number = edgeNumbers.intern(from, to);
    if (number == known) {
      edges = known < edges.length ? edges : Arrays.copyOf(edges, 2 * known);
      edges[number] = explain(isInside(from) ? from : EXTERNAL, isInside(to) ? to : EXTERNAL);
    }
    return number;
  }

  private Edge explain(long from, long to) {
    Edge edge = new Edge();
    edge.from = from;
    edge.to = to;
    edge.straightUntil = to;
    Flow flow = target.code().flowAt(from);
    edge.isReturn = from == EXTERNAL ? isReturnAddress(to) : flow == Flow.RETURN;
    edge.isCall = from == EXTERNAL ? !edge.isReturn : isCall(flow);
    edge.call = edge.isReturn && isReturnAddress(to) ? callBefore(to) : EXTERNAL;
    return edge;
  }

  /** {@link #NO_CALL} if another instruction comes before it, and external if it is. */
  private long callBefore(long address) {
    int index = callsByReturn.indexOf(address);
    if (callsByReturn.indexExists(index)) {
      return callsByReturn.indexGet(index);
    }
    long call = EXTERNAL;
    if (isInside(address)) {
      long previous = neighbour(address, -1);
      call = isCall(target.code().flowAt(previous)) ? previous : NO_CALL;
    } else if (address != EXTERNAL && isInside(address + 1)) {
      long previous = neighbour(address, -1); // perf prints what it unwound as one byte less
      call = isCall(target.code().flowAt(previous)) && isInside(previous) ? previous : EXTERNAL;
    }
    callsByReturn.indexInsert(index, address, call);
    return call;
  }

  private boolean isAtEdgeOfFunction(long address) {
    return target.code().flowAt(address) == Flow.RETURN
        || target.code().flowAt(neighbour(address, 1)) == Flow.RETURN
        || !target.code().symbolsAt(address).isEmpty()
        || !target.code().symbolsAt(neighbour(address, -1)).isEmpty();
  }

  private long neighbour(long address, int direction) {
    for (int distance = 1; distance <= LONGEST_INSTRUCTION; distance++) {
      long candidate = address + (long) direction * distance;
      if (target.code().isInstruction(candidate)) {
        return candidate;
      }
    }
    return EXTERNAL;
  }

  private boolean isInside(long address) {
    return address != EXTERNAL
        && target.code().isInstruction(address)
        && !target.code().isStub(address);
  }

  private static boolean isCall(Flow flow) {
    return flow == Flow.CALL || flow == Flow.INDIRECT_CALL;
  }
}
