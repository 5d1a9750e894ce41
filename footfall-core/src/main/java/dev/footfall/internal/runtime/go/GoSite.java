package dev.footfall.internal.runtime.go;

import org.jspecify.annotations.Nullable;

/**
 * What a walk must know of one instruction.
 *
 * @param entry the link-time address of its function
 * @param frameSize how far that has moved the stack pointer
 * @param isAssembly whether it may use the frame pointer for something else, or end with a jump
 * @param isGenerated whether it is a wrapper, which may end with a jump too
 */
record GoSite(Kind kind, long entry, int frameSize, boolean isAssembly, boolean isGenerated) {
  /** How a function's caller is found. */
  enum Kind {
    ORDINARY,
    /** A stack begins with it. */
    ROOT,
    /** The runtime makes its call up, so it returns to an instruction that follows no call. */
    INJECTED,
    /** Moves to the system stack for a call, and keeps a frame pointer to where it came from. */
    VISITS_SYSTEM_STACK,
    /** As that, for a call of C. It notes how deep in the goroutine's stack it was. */
    CALLS_C,
    /** Runs a call from C on the goroutine's stack. */
    CALLED_BY_C,
    /** What C calls on its way to that. Its frame is laid out as C's are. */
    ENTERED_BY_C,
    /** Stands on a goroutine's stack for the frame that left it. */
    LEFT_STACK,
    /** Leaves a stack for good: its goroutine may move, or run on elsewhere. */
    ABANDONS_STACK,
    /** Where a signal handler returns to. */
    SIGNAL_RETURN
  }

  static @Nullable GoSite of(GoFunction function, long address) {
    int frameSize = function.frameSizeAt(address);
    return frameSize < 0
        ? null
        : new GoSite(
            kindOf(function),
            function.entry,
            frameSize,
            function.isAssembly(),
            function.isGenerated());
  }

  /** A wrapper has its function's name, and none of its ways. */
  private static Kind kindOf(GoFunction function) {
    if (function.isGenerated()) {
      return Kind.ORDINARY;
    }
    return switch (function.name()) {
      case "runtime.asyncPreempt", "runtime.sigpanic", "runtime.sigpanic0" -> Kind.INJECTED;
      case "runtime.asmcgocall" -> Kind.CALLS_C;
      case "runtime.cgocallback" -> Kind.CALLED_BY_C;
      case "crosscall2" -> Kind.ENTERED_BY_C;
      case "runtime.systemstack_switch" -> Kind.LEFT_STACK;
      case "runtime.mcall", "runtime.morestack", "runtime.clone", "gogo" -> Kind.ABANDONS_STACK;
      case "runtime.sigreturn", "runtime.sigreturn__sigaction" -> Kind.SIGNAL_RETURN;
      case "runtime.sigtramp" -> Kind.ORDINARY; // Go's own tracebacks end there
      default -> {
        if (function.isTopFrame()) {
          yield Kind.ROOT;
        }
        yield function.writesSp() ? Kind.VISITS_SYSTEM_STACK : Kind.ORDINARY;
      }
    };
  }
}
