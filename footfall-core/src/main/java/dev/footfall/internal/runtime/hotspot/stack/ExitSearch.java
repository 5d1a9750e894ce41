package dev.footfall.internal.runtime.hotspot.stack;

import static dev.footfall.internal.isa.StackMachine.UNKNOWN;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.StackMachine;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Interprets a blob's code from one place, down both sides of each branch, until some path shows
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
    @Nullable CallerFrame callerAt(Exit exit, StackMachine machine, long address);

    /** Whether a path goes on after a call or a new frame pointer that showed no caller. */
    boolean passes(Exit exit);

    /** The caller, if an earlier search has shown how to tell it at this offset. */
    default @Nullable CallerFrame knownAt(int offset, StackMachine machine) {
      return null;
    }
  }

  private static final int MAX_INSTRUCTIONS = 600;
  private static final int END_OF_PATH = -1;

  private record Path(int offset, StackMachine machine) {}

  /** Making one takes 15 ms, which only a recording with a JVM should pay. */
  private final Lazy<InstructionDecoder> decoders;

  private final ArrayDeque<Path> untried = new ArrayDeque<>();
  private final IntHashSet branchTargets = new IntHashSet();
  private @Nullable CallerFrame found;

  /** The offsets that the last search reached with the stack pointer that it started with. */
  final IntArrayList level = new IntArrayList();

  ExitSearch(Port port) {
    decoders = new Lazy<>(port::newDecoder);
  }

  @Nullable CallerFrame find(BlobCode code, long pc, StackMachine start, Rules rules) {
    untried.clear();
    branchTargets.clear();
    found = null;
    level.elementsCount = 0;
    long sp = start.sp();
    untried.push(new Path((int) (pc - code.blob().start()), start));
    for (int budget = MAX_INSTRUCTIONS; !untried.isEmpty() && budget > 0 && found == null; ) {
      Path path = untried.pop();
      for (int at = path.offset; at != END_OF_PATH && found == null && budget-- > 0; ) {
        if (path.machine.sp() == sp) {
          level.add(at);
        }
        found = rules.knownAt(at, path.machine);
        at = found == null ? advance(code, at, path.machine, rules) : END_OF_PATH;
      }
    }
    return found;
  }

  /** Runs one instruction, and returns the offset of the next. */
  private int advance(BlobCode code, int at, StackMachine machine, Rules rules) {
    byte[] bytes = code.text().bytes();
    long start = code.blob().start();
    InstructionDecoder decoder = decoders.get();
    Flow flow = decoder.decode(bytes, at, bytes.length, start + at);
    int next = at + decoder.length();
    return switch (flow) {
      case PLAIN -> {
        long framePointer = machine.fp();
        machine.execute(decoder);
        boolean changed = machine.fp() != framePointer;
        yield changed ? pass(Exit.NEW_FRAME_POINTER, machine, start, next, rules) : next;
      }
      case CALL, INDIRECT_CALL -> {
        machine.passCall();
        yield pass(Exit.CALL, machine, start, next, rules);
      }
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
      case RETURN -> end(Exit.RETURN, machine, machine.returnAddress(), rules);
      default -> END_OF_PATH;
    };
  }

  private boolean isNew(long offset) {
    return branchTargets.add((int) offset);
  }

  private int pass(Exit exit, StackMachine machine, long start, int next, Rules rules) {
    end(exit, machine, start + next, rules);
    return rules.passes(exit) ? next : END_OF_PATH;
  }

  private int end(Exit exit, StackMachine machine, long address, Rules rules) {
    if (machine.sp() != UNKNOWN) {
      found = rules.callerAt(exit, machine, address);
    }
    return END_OF_PATH;
  }
}
