package dev.footfall.internal.flow.trace.calls;

import dev.footfall.internal.flow.trace.DecodedBlock;
import dev.footfall.internal.flow.trace.Run;
import org.jspecify.annotations.Nullable;

/** The blocks of a run that lie in one function, with no call or return before the last. */
public final class Stretch {
  /** How control left. */
  enum Exit {
    /** By falling through or by a direct branch. */
    DIRECT,
    INDIRECT,
    CALL,
    RETURN
  }

  final TracedFunction function;

  /** Copied from {@link #function} and {@link #last}, which the usual path then need not read. */
  final int functionNumber;

  final long end;

  /** The next stretch of the run. */
  @Nullable Stretch next;

  final boolean atEntry;
  final long address;
  final Exit exit;
  final boolean loadsStack;
  final DecodedBlock last;
  private final int number;
  private final Run run;
  private final int from;
  private final int to;
  private final int instructions;

  Stretch(int number, Run run, int from, int to, TracedFunction function, boolean atEntry) {
    this.number = number;
    this.run = run;
    this.from = from;
    this.to = to;
    this.function = function;
    this.atEntry = atEntry;
    address = run.block(from).address();
    last = run.block(to - 1);
    exit = exitOf(last);
    functionNumber = function.number();
    end = last.end();
    int count = 0;
    boolean loads = false;
    for (int i = from; i < to; i++) {
      count += run.block(i).instructions();
      loads |= run.block(i).loadsStack();
    }
    loadsStack = loads;
    instructions = count;
  }

  static Exit exitOf(DecodedBlock block) {
    return switch (block.flow()) {
      case CALL, INDIRECT_CALL -> block.calls() ? Exit.CALL : Exit.DIRECT;
      case FAR_CALL, BREAKPOINT -> Exit.CALL;
      case RETURN, FAR_RETURN -> Exit.RETURN;
      case INDIRECT_JUMP, FAR_JUMP -> Exit.INDIRECT;
      default -> Exit.DIRECT;
    };
  }

  /** Tells it from the other stretches of a decoding. */
  public int number() {
    return number;
  }

  public int size() {
    return to - from;
  }

  public DecodedBlock block(int index) {
    return run.block(from + index);
  }

  public boolean endsIn(DecodedBlock block) {
    return last.equals(block);
  }

  public int instructions() {
    return instructions;
  }
}
