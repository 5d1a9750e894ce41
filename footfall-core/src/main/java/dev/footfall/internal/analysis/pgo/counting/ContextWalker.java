package dev.footfall.internal.analysis.pgo.counting;

import static dev.footfall.internal.model.branches.BranchCounts.EXTERNAL;
import static dev.footfall.internal.model.branches.ContextCounts.ROOT;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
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

  /**
   * A step's fields: its branch as sampled, its count, and the step that came before it last time,
   * which mostly does so again and then takes no look-up. That shares a word with the stack.
   */
  private static final int FROM = 0;

  private static final int TO = 1;
  private static final int COUNT = 2;
  private static final int STACK_BEFORE_AND_OLDER = 3;
  private static final int STEP_WORDS = 4;
  private static final int NO_STEP = -1;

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

  /** The stack after a branch with the branch's number, and the end of the run that followed. */
  private PairIndex steps = new PairIndex();

  /** The fields of each step. */
  private long[] stepFields = new long[STEP_WORDS];

  /** The return addresses of the last chain, outermost first, and the stack outside each. */
  private long[] lastChain = new long[0];

  private int[] lastStacks = new int[0];
  private int lastDepth;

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
    long[] fields = stepFields;
    int newer = NO_STEP;
    for (int at = 0; at < count * Sample.BRANCH_WORDS; at += Sample.BRANCH_WORDS) {
      long from = branches[at];
      long to = branches[at + 1];
      if (from == EXTERNAL && to == EXTERNAL) {
        continue;
      }
      int step = newer == NO_STEP ? NO_STEP : (int) fields[newer + STACK_BEFORE_AND_OLDER];
      if (step == NO_STEP || fields[step + FROM] != from || fields[step + TO] != to) {
        step = stepBefore(newer, stack, from, to);
        fields = stepFields;
      }
      if (step != NO_STEP) {
        fields[step + COUNT] = PairCounts.sum(fields[step + COUNT], repeats);
        newer = step;
      }
    }
  }

  /** Where the fields of a branch's step start. There is none if it all lies outside. */
  private int stepBefore(int newer, int newestStack, long from, long to) {
    int number = edgeNumber(from, to);
    Edge edge = edges[number];
    if (edge.from == EXTERNAL && edge.to == EXTERNAL) {
      return NO_STEP;
    } else if (newer == NO_STEP) {
      return step(newestStack, number, EXTERNAL, from, to);
    }
    int stack = (int) (stepFields[newer + STACK_BEFORE_AND_OLDER] >> Integer.SIZE);
    long runEnd = edges[(int) steps.first(newer / STEP_WORDS)].from;
    int step =
        canRun(edge, runEnd)
            ? step(stack, number, runEnd, from, to)
            : step(LOST, number, EXTERNAL, from, to);
    stepFields[newer + STACK_BEFORE_AND_OLDER] = joined(stack, step);
    return step;
  }

  private int step(int stack, int edge, long runEnd, long from, long to) {
    int known = steps.size();
    int step = Math.multiplyExact(STEP_WORDS, steps.intern(joined(stack, edge), runEnd));
    if (steps.size() > known) {
      stepFields = step < stepFields.length ? stepFields : Arrays.copyOf(stepFields, 2 * step);
      stepFields[step + FROM] = from;
      stepFields[step + TO] = to;
      stepFields[step + STACK_BEFORE_AND_OLDER] = joined(before(edges[edge], stack), NO_STEP);
    }
    return step;
  }

  private static long joined(int upper, int lower) {
    return (long) upper << Integer.SIZE | Integer.toUnsignedLong(lower);
  }

  /**
   * Whether a chain of frame pointers that starts here may lack a caller: the frame is not yet set
   * up in a function's first two instructions, and is gone in the last two.
   */
  boolean isUnframed(long address) {
    int known = unframed.getOrDefault(address, -1);
    if (known < 0) {
      known = isInside(address) && isAtEdgeOfFunction(address) ? 1 : 0;
      unframed.put(address, known);
    }
    return known != 0;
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
    for (int i = 0; i < steps.size(); i++) {
      int stack = (int) (steps.first(i) >> Integer.SIZE);
      Edge edge = edges[(int) steps.first(i)];
      long runEnd = steps.second(i);
      long count = stepFields[i * STEP_WORDS + COUNT];
      if (runEnd != EXTERNAL) {
        result.addRange(stack == LOST ? ROOT : contexts[stack], edge.to, runEnd, count);
      }
      if (edge.to != EXTERNAL) {
        int context = stack == LOST || edge.from == EXTERNAL ? ROOT : contexts[before(edge, stack)];
        result.addBranch(context, edge.from, edge.to, count);
      }
    }
    steps = new PairIndex();
    stepFields = new long[STEP_WORDS];
  }

  /** An address that follows no call was misread, and so were the frames beyond it. */
  private int stackOf(long[] chain, int depth) {
    int shared = 0;
    while (shared < lastDepth
        && shared < depth - 1
        && lastChain[shared] == chain[depth - 1 - shared]) {
      shared++;
    }
    int end = 1;
    while (end < depth - shared && callBefore(chain[end]) != NO_CALL) {
      end++;
    }
    if (end < depth - shared) {
      shared = 0;
    } else {
      end = depth;
    }
    if (lastChain.length < end) {
      lastChain = Arrays.copyOf(lastChain, 2 * end);
      lastStacks = Arrays.copyOf(lastStacks, 2 * end);
    }
    lastDepth = end - 1;
    // Whether a frame of another file counts depends on the one inside it.
    int first = Math.max(0, shared - 1);
    int stack = first == 0 ? ROOT : lastStacks[first];
    for (int outer = first, level = end - 1 - first; level > 0; outer++, level--) {
      lastChain[outer] = chain[level];
      lastStacks[outer] = stack;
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
