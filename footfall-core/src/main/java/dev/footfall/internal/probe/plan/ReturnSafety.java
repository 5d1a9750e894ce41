package dev.footfall.internal.probe.plan;

import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.isa.Effect;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.Term;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.probe.fetch.Fetch;
import dev.footfall.internal.probe.fetch.Point.Stage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Shows that the kernel's return probe can do no harm. That replaces a return address, so all the
 * code that runs until the return must be known, and must not unwind the stack, switch it or read
 * the address. Nor may the function recur, since the kernel drops returns that are nested 64 deep.
 */
final class ReturnSafety {
  private static final int MAX_FUNCTIONS = 400;
  private static final Term STACK_POINTER = new Term.Register(4);
  private static final Term FRAME_POINTER = new Term.Register(5);

  /** These return through a system call for which a seccomp filter, such as Docker's, may kill. */
  private static final String FATAL_KERNELS = "6\\.1[123](\\D.*)?";

  private final ProbedCode code;
  private final Imports imports;
  private final InstructionDecoder decoder;
  private final Map<Long, Boolean> isTame = new HashMap<>();
  private final boolean isPossible;

  ReturnSafety(ProbedCode code, Imports imports) {
    this.code = code;
    this.imports = imports;
    decoder = code.isa().newDecoder();
    isPossible =
        code.isa() == Isa.X86_64
            && !imports.switchesStacks()
            && !System.getProperty("os.version", "").matches(FATAL_KERNELS);
  }

  /** For a probe at a function's entry. */
  boolean holdsFor(long entry) {
    Function function = code.space.functionAt(entry);
    return isPossible
        && function != null
        && function.address() == entry
        && isTame(function)
        && holdsForAll(code.graphOf(function).calls(), entry);
  }

  /** For a probe at a tail call of the function that starts at {@code entry}. */
  boolean holdsFrom(Call jump, long entry) {
    return isPossible && code.conventionAt(entry) == null && holdsForAll(List.of(jump), entry);
  }

  private boolean holdsForAll(List<Call> calls, long entry) {
    Set<Long> seen = new HashSet<>();
    Deque<Call> pending = new ArrayDeque<>(calls);
    while (!pending.isEmpty()) {
      Call call = pending.pop();
      String name = imports.nameOf(call);
      if (name != null) {
        if (!imports.leavesStackAlone(name)) {
          return false;
        }
        continue;
      }
      Function callee =
          call.kind() == Call.Kind.DIRECT ? code.space.functionAt(call.target()) : null;
      if (callee == null
          || callee.address() != call.target()
          || callee.address() == entry
          || seen.size() > MAX_FUNCTIONS
          || !isTame(callee)) {
        return false;
      }
      if (seen.add(callee.address())) {
        pending.addAll(code.graphOf(callee).calls());
      }
    }
    return true;
  }

  /** Whether its own instructions are all known and harmless. */
  private boolean isTame(Function function) {
    return isTame.computeIfAbsent(
        function.address(),
        address -> {
          ControlFlowGraph graph = code.graphOf(function);
          return code.conventionAt(address) == null
              && graph.isComplete()
              && graph.blocks().stream().allMatch(this::isTame);
        });
  }

  private boolean isTame(Block block) {
    for (long at = block.address(); at < block.end(); at += decoder.length()) {
      Flow flow = decoder.decode(code.binary.elf().contentAt(at), 0, at);
      if (!flow.isInstruction() || flow == Flow.FAR_CALL) {
        return false;
      }
      if (decoder.effect(flow) instanceof Effect.Assign(Term place, Term value, Effect.Flags _)
          && ((place.equals(STACK_POINTER) && !isOnSameStack(value))
              || mayBeReturnAddress(place, at)
              || mayBeReturnAddress(value, at))) {
        return false;
      }
    }
    return block.exit() != Exit.RUNS_OUT;
  }

  private static boolean isOnSameStack(Term value) {
    return switch (value) {
      case Term.Sum(Term left, Term _) -> isOnSameStack(left);
      case Term.Masked(Term whole, long _) -> isOnSameStack(whole);
      default -> value.equals(STACK_POINTER) || value.equals(FRAME_POINTER);
    };
  }

  private boolean mayBeReturnAddress(Term term, long at) {
    if (!(term instanceof Term.Memory(Term address, int _, boolean isLocal)) || !isLocal) {
      return false;
    }
    Term base = address instanceof Term.Sum(Term left, Term _) ? left : address;
    long offset = address instanceof Term.Sum(Term _, Term.Constant(long value)) ? value : 0;
    if (offset < 0) {
      return false;
    }
    Fetch frame = code.point(at, Stage.BODY, List.of(), List.of()).frameAddress();
    Fetch above = Fetch.of(base.equals(STACK_POINTER) ? "%sp" : "%bp").plus(offset + Long.BYTES);
    return frame == null || frame.equals(above);
  }
}
