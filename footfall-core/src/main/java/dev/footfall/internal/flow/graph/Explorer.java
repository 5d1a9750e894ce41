package dev.footfall.internal.flow.graph;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.inspect.Edge.Kind;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.dwarf.cfi.ExceptionTable.CallSite;
import dev.footfall.internal.isa.Effect;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.Term;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.Edge;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the direct branches of one function, and cuts what it reaches into blocks. */
final class Explorer {
  private static final byte LOCK_PREFIX = (byte) 0xf0;

  /** Padding is at most this long, so a call further from the end is not the last instruction. */
  private static final int MAX_PADDING = 64;

  private record Ending(Exit exit, List<Edge> edges) {}

  final Parts parts;
  final List<Call> calls = new ArrayList<>();
  final Set<String> problems = new LinkedHashSet<>();
  final LongArrayList indirectJumps = new LongArrayList();

  private final Function function;
  private final Isa isa;
  private final InstructionDecoder decoder;
  private final Callees callees;
  private final LongArrayList pending = new LongArrayList();
  private final LongObjectHashMap<Ending> endings = new LongObjectHashMap<>();
  private int partsWithPads;

  /**
   * The offset of the instruction before the one that is being followed, unless that is a leader.
   */
  private int previous;

  Explorer(CodeSpace space, Function function, InstructionDecoder decoder, Callees callees) {
    this.function = function;
    isa = space.isa();
    this.decoder = decoder;
    this.callees = callees;
    parts = new Parts(space, function);
  }

  /** Queues an address as the start of a block. False if it is not in this function. */
  boolean reach(long address) {
    Body body = parts.adopt(address);
    if (body != null && !body.leaders.get(body.offsetOf(address))) {
      body.leaders.set(body.offsetOf(address));
      pending.add(address);
    }
    return body != null;
  }

  boolean hasDecoded(long address) {
    Body body = parts.at(address);
    return body != null && body.lengths[body.offsetOf(address)] != 0;
  }

  /** Whether any byte of a decoded instruction lies at an address. */
  boolean covers(long address) {
    Body body = parts.at(address);
    for (int back = 0; body != null && back < Isa.MAX_INSTRUCTION_LENGTH; back++) {
      if (body.contains(address - back) && body.lengths[body.offsetOf(address - back)] > back) {
        return true;
      }
    }
    return false;
  }

  /** Decodes all that can be reached from the queued addresses. */
  void run() {
    while (!pending.isEmpty() || partsWithPads < parts.all().size()) {
      if (pending.isEmpty()) {
        // With -fnon-call-exceptions, a landing pad need not belong to any call.
        for (CallSite site : parts.all().get(partsWithPads++).callSites()) {
          reach(site.landingPad());
        }
      } else {
        long address = pending.removeLast();
        sweep(parts.of(address), address);
      }
    }
  }

  /** Sets how an instruction ends its block. */
  void end(long instruction, Exit exit, List<Edge> edges) {
    Body body = parts.of(instruction);
    body.mark(body.offsetOf(instruction), Body.ENDING);
    endings.put(instruction, new Ending(exit, edges));
  }

  private void sweep(Body body, long start) {
    for (int offset = body.offsetOf(start);
        offset < body.code.length;
        offset += body.lengths[offset]) {
      if (body.lengths[offset] != 0) {
        body.leaders.set(offset);
        return;
      }
      Flow flow = body.decode(decoder, offset);
      if (!flow.isInstruction()) {
        problems.add(flow.problem() + " at " + Text.hex(body.address + offset));
        return;
      }
      body.lengths[offset] = (byte) decoder.length();
      if (flow != Flow.PLAIN) {
        follow(body, body.address + offset, flow);
        if (body.has(offset, Body.ENDING)) {
          return;
        }
      }
      previous = offset;
    }
  }

  private void follow(Body body, long address, Flow flow) {
    long next = address + decoder.length();
    switch (flow) {
      case CONDITIONAL -> branch(body, address, next, Kind.TAKEN);
      case TRANSACTION -> branch(body, address, next, Kind.EXCEPTION);
      case JUMP -> jump(address, decoder.target());
      case INDIRECT_JUMP -> indirectJump(address);
      case CALL, INDIRECT_CALL -> call(body, address, next, flow);
      case RETURN, FAR_RETURN -> end(address, Exit.RETURN, List.of());
      case FAR_JUMP -> end(address, Exit.UNRESOLVED, List.of());
      case TRAP -> end(address, Exit.TRAP, List.of());
      case BREAKPOINT, HALT -> {
        if (!resumesAt(body, body.offsetOf(next))) {
          end(address, Exit.TRAP, List.of());
        }
      }
      default -> {}
    }
  }

  /**
   * In compiled x86, int3 and hlt are fillers or come from inline assembly, with code after them.
   */
  private boolean resumesAt(Body body, int offset) {
    return isa != Isa.AARCH64
        && function.origin() != Function.Origin.GENERATED
        && body.decode(decoder, offset).isInstruction()
        && !decoder.isPadding();
  }

  private void branch(Body body, long address, long next, Kind kind) {
    long target = decoder.target();
    // glibc jumps over a lock prefix while it has one thread. That is still one instruction.
    if (target == next + 1
        && body.contains(next)
        && body.code[body.offsetOf(next)] == LOCK_PREFIX) {
      target = next;
    }
    Edge taken = reach(target) ? new Edge(target, kind) : null;
    if (taken == null) {
      calls.add(new Call(address, target, Call.Kind.DIRECT, true));
    }
    Edge onward = fallThrough(body, next);
    end(address, onward == null ? Exit.RUNS_OUT : Exit.BRANCH, edges(onward, taken));
  }

  private void jump(long address, long target) {
    if (reach(target)) {
      end(address, Exit.JUMP, List.of(new Edge(target, Kind.JUMP)));
    } else {
      calls.add(new Call(address, target, Call.Kind.DIRECT, true));
      end(address, Exit.TAIL_CALL, List.of());
    }
  }

  private void indirectJump(long address) {
    indirectJumps.add(address);
    end(address, Exit.UNRESOLVED, List.of());
  }

  private void call(Body body, long address, long next, Flow flow) {
    long target = flow == Flow.CALL ? decoder.target() : decoder.slot();
    if (flow == Flow.CALL && target != function.address() && body.contains(target)) {
      if (target == next) {
        return; // It reads its own address, or has not been linked yet.
      }
      reach(target);
      // A JIT puts the stubs through which it calls other code into the function itself.
      if (function.origin() != Function.Origin.GENERATED) {
        end(
            address,
            Exit.BRANCH,
            edges(fallThrough(body, next), new Edge(target, Kind.LOCAL_CALL)));
        return;
      }
    }
    Call call =
        flow == Flow.CALL
            ? new Call(address, target, Call.Kind.DIRECT, false)
            : indirectCall(body, address, target);
    calls.add(call);
    long pad = body.landingPadOf(next - 1);
    Edge thrown = pad != 0 && reach(pad) ? new Edge(pad, Kind.EXCEPTION) : null;
    if (isDeadEnd(body, next) || neverReturns(call)) {
      end(address, Exit.NO_RETURN, edges(null, thrown));
    } else if (thrown != null) {
      end(address, Exit.FALL_THROUGH, edges(fallThrough(body, next), thrown));
    }
  }

  /** A JIT reaches a distant callee by loading its address in the instruction before the call. */
  private Call indirectCall(Body body, long address, long slot) {
    if (slot != 0) {
      return new Call(address, slot, Call.Kind.THROUGH_SLOT, false);
    }
    if (function.origin() == Function.Origin.GENERATED
        && !body.leaders.get(body.offsetOf(address))) {
      Term callee = decoder.indirectTarget();
      Effect before = decoder.effect(body.decode(decoder, previous));
      if (DataFlow.valueGiven(before, callee) instanceof Term.Constant(long target)) {
        return new Call(address, target, Call.Kind.DIRECT, false);
      }
    }
    return new Call(address, 0, Call.Kind.INDIRECT, false);
  }

  private boolean isDeadEnd(Body body, long next) {
    int offset = body.offsetOf(next);
    int end = body.code.length;
    return end == body.function.size()
        && end - offset <= MAX_PADDING
        && body.skipPadding(decoder, offset, end) == end;
  }

  private boolean neverReturns(Call call) {
    return switch (call.kind()) {
      case DIRECT -> callees.neverReturns(call.target(), decoder);
      case THROUGH_SLOT -> callees.neverReturnsThrough(call.target(), decoder);
      case INDIRECT -> false;
    };
  }

  private @Nullable Edge fallThrough(Body body, long next) {
    return body.contains(next) && reach(next) ? new Edge(next, Kind.FALL_THROUGH) : null;
  }

  private static List<Edge> edges(@Nullable Edge first, @Nullable Edge second) {
    if (first == null) {
      return second == null ? List.of() : List.of(second);
    }
    return second == null ? List.of(first) : List.of(first, second);
  }

  /** The blocks of all that was reached so far. */
  List<Block> blocks() {
    List<Block> blocks = new ArrayList<>();
    for (Body body : parts.all()) {
      for (int offset = body.leaders.nextSetBit(0);
          offset >= 0;
          offset = body.leaders.nextSetBit(offset + 1)) {
        blocks.add(blockAt(body, offset));
      }
    }
    return blocks;
  }

  private Block blockAt(Body body, int start) {
    long address = body.address + start;
    long last = address;
    int offset = start;
    while (body.lengths[offset] != 0) {
      last = body.address + offset;
      int next = offset + body.lengths[offset];
      long end = body.address + next;
      if (body.has(offset, Body.ENDING)) {
        Ending ending = endings.get(last);
        return new Block(address, last, end, ending.exit, ending.edges);
      }
      if (next == body.code.length) {
        return new Block(address, last, end, Exit.RUNS_OUT, List.of());
      }
      if (body.leaders.get(next)) {
        return new Block(
            address, last, end, Exit.FALL_THROUGH, List.of(new Edge(end, Kind.FALL_THROUGH)));
      }
      offset = next;
    }
    return new Block(address, last, body.address + offset, Exit.UNDECODABLE, List.of());
  }
}
