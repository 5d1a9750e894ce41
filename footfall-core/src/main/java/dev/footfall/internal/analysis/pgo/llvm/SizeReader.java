package dev.footfall.internal.analysis.pgo.llvm;

import dev.footfall.internal.analysis.pgo.context.CodeSizes;
import dev.footfall.internal.dwarf.AddressRange;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.DwarfFrame;
import dev.footfall.internal.dwarf.FrameWalker;
import dev.footfall.internal.elf.PseudoProbes.Instance;
import dev.footfall.internal.model.branches.CallFrame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Measures functions and their inlined copies for the pre-inliner. */
final class SizeReader {
  /** Some are always missed, such as a coroutine of which only a clone ran. */
  private static final double MOST = 0.9;

  private SizeReader() {}

  /**
   * Measures the functions at some addresses, and returns the names that DWARF has for them.
   *
   * @param probed whether calls are known by their probes, or by their lines
   */
  static Set<String> addCode(
      long[] addresses, FunctionsByName table, Dwarf dwarf, boolean probed, CodeSizes sizes) {
    FrameWalker walker = dwarf.walkFrames();
    Set<String> measured = new HashSet<>();
    for (long address : addresses) {
      FunctionsByName.Entry function = table.at(address);
      if (function != null && measured.add(function.name())) {
        function.ranges().forEach(range -> addCode(range, walker, probed, sizes));
      }
    }
    return measured;
  }

  private static void addCode(
      AddressRange range, FrameWalker walker, boolean probed, CodeSizes sizes) {
    for (long at = range.start(), end; Long.compareUnsigned(at, range.end()) < 0; at = end) {
      List<CallFrame> frames = frames(walker.moveTo(at), probed);
      end = at + Math.clamp(walker.sameUntil() - at, 1, Math.max(1, range.end() - at));
      if (!frames.isEmpty()) {
        sizes.add(frames.getFirst().function(), frames.subList(1, frames.size()), end - at);
      }
    }
  }

  /** Tells whether DWARF knew most of the functions that have probes by the same names. */
  static boolean addProbed(
      long[] addresses, ProbedFunctions code, @Nullable Dwarf dwarf, int threads, CodeSizes sizes) {
    FunctionsByName table = dwarf == null ? null : new FunctionsByName(dwarf, addresses, threads);
    Set<String> measured =
        dwarf == null || table == null ? Set.of() : addCode(addresses, table, dwarf, true, sizes);
    Set<String> names = new HashSet<>(measured);
    for (long address : addresses) {
      ProbedFunctions.Function function = code.functionAt(address);
      if (function != null && (table == null || table.at(address) == null)) {
        names.add(function.name);
      }
    }
    // A copy that has probes and no code costs nothing. Of a split function, the last part tells.
    Map<String, Instance> lastParts = new HashMap<>();
    for (Instance instance : code.probes.instances()) {
      lastParts.put(instance.outermost().function().name(), instance.outermost());
    }
    for (Instance instance : code.probes.instances()) {
      Instance part = instance.outermost();
      String name = part.function().name();
      if (!instance.probes().isEmpty()
          && names.contains(name)
          && part.equals(lastParts.get(name))) {
        sizes.add(instance.function().name(), ProbedFunctions.callers(instance), 0);
      }
    }
    return lastParts.keySet().stream().filter(measured::contains).count()
        >= MOST * lastParts.size();
  }

  /** Innermost first, with discriminators as they are stored. What has no name is left out. */
  static List<CallFrame> frames(List<DwarfFrame> stored, boolean probed) {
    List<CallFrame> frames = new ArrayList<>(stored.size());
    for (DwarfFrame frame : stored) {
      if (frame.function() == null || frame.function().isEmpty()) {
        frames.clear();
      } else if (probed) {
        frames.add(new CallFrame(frame.function(), Dialect.probeNumber(frame.discriminator()), 0));
      } else {
        int line = CallFrame.lineOffset(frame.line(), frame.declarationLine());
        frames.add(new CallFrame(frame.function(), line, frame.discriminator()));
      }
    }
    return frames;
  }
}
