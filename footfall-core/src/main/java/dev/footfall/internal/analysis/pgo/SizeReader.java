package dev.footfall.internal.analysis.pgo;

import dev.footfall.internal.analysis.pgo.context.CodeSizes;
import dev.footfall.internal.dwarf.AddressRange;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.DwarfFrame;
import dev.footfall.internal.dwarf.FrameWalker;
import dev.footfall.internal.elf.PseudoProbes;
import dev.footfall.internal.elf.PseudoProbes.Instance;
import dev.footfall.internal.model.branches.CallFrame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Measures functions and their inlined copies for the pre-inliner. */
final class SizeReader {
  private SizeReader() {}

  /** Adds the code in a range, and tells whether DWARF knew any of it. */
  static boolean addCode(AddressRange range, FrameWalker walker, boolean probed, CodeSizes sizes) {
    boolean known = false;
    for (long at = range.start(), end; Long.compareUnsigned(at, range.end()) < 0; at = end) {
      List<CallFrame> frames = frames(walker.moveTo(at), probed);
      end = at + Math.clamp(walker.sameUntil() - at, 1, Math.max(1, range.end() - at));
      if (!frames.isEmpty()) {
        sizes.add(frames.getFirst().function(), frames.subList(1, frames.size()), end - at);
        known = true;
      }
    }
    return known;
  }

  static void addProbed(ProbedCode code, @Nullable Dwarf dwarf, CodeSizes sizes) {
    FrameWalker walker = dwarf == null ? null : dwarf.walkFrames();
    for (ProbedCode.Function function : code.reached) {
      for (ProbedCode.Part part : function.parts) {
        AddressRange range = new AddressRange(part.start(), part.end());
        if (walker == null || !addCode(range, walker, true, sizes)) {
          estimate(range, code.probes, sizes);
        }
      }
    }
    // A copy that has probes and no code costs nothing. Of a split function, the last part tells.
    Map<String, Instance> lastParts = new HashMap<>();
    for (Instance instance : code.probes.instances()) {
      lastParts.put(instance.outermost().function().name(), instance.outermost());
    }
    for (Instance instance : code.probes.instances()) {
      Instance part = instance.outermost();
      if (!instance.probes().isEmpty() && part.equals(lastParts.get(part.function().name()))) {
        add(instance, 0, sizes);
      }
    }
  }

  /** Without debug information, the code up to the next probe is taken to be a probe's own. */
  private static void estimate(AddressRange range, PseudoProbes probes, CodeSizes sizes) {
    int end = probes.ceiling(range.end());
    for (int i = probes.ceiling(range.start()); i < end; i++) {
      long next = i + 1 < end ? probes.get(i + 1).address() : range.end();
      add(probes.get(i).in(), next - probes.get(i).address(), sizes);
    }
  }

  private static void add(Instance instance, long bytes, CodeSizes sizes) {
    sizes.add(instance.function().name(), ProbedCode.callers(instance).reversed(), bytes);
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
        int line = Dialect.lineOffset(frame.line(), frame.declarationLine());
        frames.add(new CallFrame(frame.function(), line, frame.discriminator()));
      }
    }
    return frames;
  }
}
