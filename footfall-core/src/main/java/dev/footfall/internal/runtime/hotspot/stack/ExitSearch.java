package dev.footfall.internal.runtime.hotspot.stack;

import static dev.footfall.internal.isa.X86Machine.RBP;
import static dev.footfall.internal.isa.X86Machine.RSP;
import static dev.footfall.internal.isa.X86Machine.UNKNOWN;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.X86Decoder;
import dev.footfall.internal.isa.X86Machine;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Runs a blob's code on paper from one place, down both sides of each branch, until some path shows
 * where the caller is. Not thread-safe.
 */
final class ExitSearch {
  /** The moments at which the caller may show. */
  enum Exit {
    /** The next instruction is a return. */
    RETURN,
    /** A direct jump leaves the blob. */
    JUMP_OUT,
    INDIRECT_JUMP,
    /** A call, which is taken to return. */
    CALL,
    /** An instruction has changed the frame pointer. */
    NEW_FRAME_POINTER
  }

  /** Knows the conventions of one kind of code. */
  interface Rules {
    /**
     * The caller, if it can be told at this exit.
     *
     * @param address a jump's target, or a call's return address
     */
    @Nullable CallerFrame callerAt(Exit exit, X86Machine machine, long address);

    /** Whether a path goes on after a call or a new frame pointer that showed no caller. */
    boolean passes(Exit exit);

    /** The caller, if an earlier search has shown how to tell it at this offset. */
    default @Nullable CallerFrame knownAt(int offset, X86Machine machine) {
      return null;
    }
  }

  private static final int MAX_INSTRUCTIONS = 600;
  private static final int END_OF_PATH = -1;

  private record Path(int offset, X86Machine machine) {}

  private final X86Decoder decoder = new X86Decoder(Isa.X86_64);
  private final ArrayDeque<Path> untried = new ArrayDeque<>();
  private final IntHashSet branchTargets = new IntHashSet();
  private @Nullable CallerFrame found;

  /** The offsets that the last search reached with the stack pointer that it started with. */
  final IntArrayList level = new IntArrayList();

  @Nullable CallerFrame find(BlobCode code, long pc, X86Machine start, Rules rules) {
    untried.clear();
    branchTargets.clear();
    found = null;
    level.elementsCount = 0;
    long sp = start.register(RSP);
    untried.push(new Path((int) (pc - code.blob().start()), start));
    for (int budget = MAX_INSTRUCTIONS; !untried.isEmpty() && budget > 0 && found == null; ) {
      Path path = untried.pop();
      for (int at = path.offset; at != END_OF_PATH && found == null && budget-- > 0; ) {
        if (path.machine.register(RSP) == sp) {
          level.add(at);
        }
        found = rules.knownAt(at, path.machine);
        at = found == null ? advance(code, at, path.machine, rules) : END_OF_PATH;
      }
    }
    return found;
  }

  /** Runs one instruction, and returns the offset of the next. */
  private int advance(BlobCode code, int at, X86Machine machine, Rules rules) {
    byte[] bytes = code.text().bytes();
    long start = code.blob().start();
    Flow flow = decoder.decode(bytes, at, bytes.length, start + at);
    int next = at + decoder.length();
    return switch (flow) {
      case PLAIN -> {
        long framePointer = machine.register(RBP);
        machine.execute(decoder);
        boolean changed = machine.register(RBP) != framePointer;
        yield changed ? pass(Exit.NEW_FRAME_POINTER, machine, start, next, rules) : next;
      }
      case CALL, INDIRECT_CALL -> pass(Exit.CALL, machine, start, next, rules);
      case CONDITIONAL -> {
        if (code.blob().contains(decoder.target()) && isNew(decoder.target() - start)) {
          untried.push(new Path((int) (decoder.target() - start), machine.fork()));
        }
        yield next;
      }
      case JUMP -> {
        if (!code.blob().contains(decoder.target())) {
          yield end(Exit.JUMP_OUT, machine, decoder.target(), rules);
        }
        yield isNew(decoder.target() - start) ? (int) (decoder.target() - start) : END_OF_PATH;
      }
      case INDIRECT_JUMP -> end(Exit.INDIRECT_JUMP, machine, machine.jumpTarget(decoder), rules);
      case RETURN -> end(Exit.RETURN, machine, machine.stackWord(0), rules);
      default -> END_OF_PATH;
    };
  }

  private boolean isNew(long offset) {
    return branchTargets.add((int) offset);
  }

  private int pass(Exit exit, X86Machine machine, long start, int next, Rules rules) {
    end(exit, machine, start + next, rules);
    return rules.passes(exit) ? next : END_OF_PATH;
  }

  private int end(Exit exit, X86Machine machine, long address, Rules rules) {
    if (machine.register(RSP) != UNKNOWN) {
      found = rules.callerAt(exit, machine, address);
    }
    return END_OF_PATH;
  }
}
