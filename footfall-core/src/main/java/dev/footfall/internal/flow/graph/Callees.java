package dev.footfall.internal.flow.graph;

import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells which functions never return, by their names and by their code. Thread-safe. */
final class Callees {
  /** How many tail calls are followed. It also ends cycles, with the answer "may return". */
  private static final int MAX_DEPTH = 3;

  private static final int MAX_FUNCTIONS_VISITED = 8;

  private static final Set<String> NEVER_RETURN =
      Set.of(
          "abort",
          "exit",
          "_exit",
          "_Exit",
          "quick_exit",
          "pthread_exit",
          "thrd_exit",
          "err",
          "errx",
          "verr",
          "verrx",
          "longjmp",
          "_longjmp",
          "siglongjmp",
          "__longjmp",
          "__longjmp_chk",
          "____longjmp_chk",
          "__libc_start_main",
          "__assert",
          "__assert_fail",
          "__assert_perror_fail",
          "__chk_fail",
          "__fortify_fail",
          "__libc_fatal",
          "__stack_chk_fail",
          "__stack_chk_fail_local",
          "__pthread_unwind_next",
          "_Unwind_Resume",
          "__cxa_throw",
          "__cxa_rethrow",
          "__cxa_bad_cast",
          "__cxa_bad_typeid",
          "__cxa_call_unexpected",
          "__cxa_call_terminate",
          "__cxa_pure_virtual",
          "__cxa_throw_bad_array_new_length",
          "_ZSt9terminatev",
          "_ZSt21__glibcxx_assert_failPKciS0_S0_",
          "_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE");

  private final CodeSpace space;
  private final Map<Long, Boolean> known = new ConcurrentHashMap<>();

  Callees(CodeSpace space) {
    this.space = space;
  }

  /** Uses {@code decoder}, and so replaces the instruction that it holds. */
  boolean neverReturns(long target, InstructionDecoder decoder) {
    Boolean answer = known.get(target);
    if (answer == null) {
      answer = new Search(decoder).neverReturns(target, 0);
      known.put(target, answer);
    }
    return answer;
  }

  boolean neverReturnsThrough(long slot, InstructionDecoder decoder) {
    String name = space.importAt(slot);
    if (name != null) {
      return isKnownByName(name);
    }
    long target = space.pointerAt(slot);
    return target != 0 && neverReturns(target, decoder);
  }

  private static boolean isKnownByName(String symbol) {
    int suffix = symbol.indexOf('@');
    String name = suffix < 0 ? symbol : symbol.substring(0, suffix);
    return NEVER_RETURN.contains(name) || (name.startsWith("_ZSt") && name.contains("__throw_"));
  }

  /** One question. Its answer depends on no other, so threads cannot change a graph. */
  private final class Search {
    private final InstructionDecoder decoder;
    private int visited;

    Search(InstructionDecoder decoder) {
      this.decoder = decoder;
    }

    boolean neverReturns(long target, int depth) {
      Function callee = space.functionAt(target);
      if (callee == null || callee.origin() == Function.Origin.GENERATED) {
        Mapping mapping = space.mappingAt(target);
        return callee != null && mapping != null && mapping.object().neverReturns(callee.name());
      }
      if (isKnownByName(callee.name())) {
        return true;
      }
      return depth < MAX_DEPTH && ++visited <= MAX_FUNCTIONS_VISITED && hasNoWayOut(callee, depth);
    }

    /** A sweep that stops at the first return is far cheaper than a graph. */
    private boolean hasNoWayOut(Function callee, int depth) {
      if (endsLikeReturn(callee)) {
        return false;
      }
      byte[] code = Body.read(space, callee);
      boolean runsOut = true;
      for (int offset = 0; offset < code.length; ) {
        Flow flow = decoder.decode(code, offset, code.length, callee.address() + offset);
        if (!flow.isInstruction() || mayReturn(flow)) {
          return false;
        }
        offset += decoder.length();
        runsOut = decoder.isPadding() ? runsOut : !mayEnd(flow);
        boolean leaves =
            (flow == Flow.JUMP || flow == Flow.CONDITIONAL) && !callee.contains(decoder.target());
        if (leaves && !neverReturns(decoder.target(), depth + 1)) {
          return false;
        }
      }
      return !runsOut && code.length == callee.size();
    }

    /** Most functions do. Should the byte be the tail of something else, "may return" is safe. */
    private boolean endsLikeReturn(Function callee) {
      byte[] last = new byte[1];
      long address = callee.address() + callee.size() - 1;
      return decoder.decode(last, 0, space.read(address, last, 0, 1), address) == Flow.RETURN;
    }

    private static boolean mayReturn(Flow flow) {
      return flow == Flow.RETURN
          || flow == Flow.INDIRECT_JUMP
          || flow == Flow.FAR_RETURN
          || flow == Flow.FAR_JUMP;
    }

    private static boolean mayEnd(Flow flow) {
      return switch (flow) {
        case JUMP, CALL, INDIRECT_CALL, TRAP, HALT, BREAKPOINT -> true;
        default -> false;
      };
    }
  }
}
