package dev.footfall.internal.model.branches;

import java.util.Arrays;
import java.util.stream.Collectors;

/** Counts by context, as llvm-profgen's {@code --skip-symbolization} lists them. */
public sealed interface UnsymbolizedContexts {
  ContextCounts counts();

  /** How a context is spelled, if addresses count from {@code base}. */
  String spell(int context, long base);

  /** For pseudo-probes, a context is of the addresses of calls. */
  record OfCalls(ContextCounts counts) implements UnsymbolizedContexts {
    @Override
    public String spell(int context, long base) {
      return Arrays.stream(counts.calls(context, Integer.MAX_VALUE))
          .mapToObj(call -> "0x" + Long.toHexString(call - base))
          .collect(Collectors.joining(" @ "));
    }
  }

  /** For lines, it has names already. */
  record OfLines(NamedContexts named) implements UnsymbolizedContexts {
    @Override
    public ContextCounts counts() {
      return named.counts();
    }

    @Override
    public String spell(int context, long base) {
      return CallFrame.spell(named.frames(context));
    }
  }
}
