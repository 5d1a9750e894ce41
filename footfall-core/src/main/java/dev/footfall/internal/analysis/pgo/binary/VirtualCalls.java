package dev.footfall.internal.analysis.pgo.binary;

import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.branches.VirtualCall;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Groups the loads from virtual tables by source line. */
public final class VirtualCalls {
  private record Line(String function, String position) {}

  private VirtualCalls() {}

  /** Hottest first. */
  public static List<VirtualCall> of(List<VtableLoad> loads, Binary binary) {
    Map<Line, Map<String, Long>> typesByLine = new LinkedHashMap<>();
    for (VtableLoad load : loads) {
      String type = Objects.requireNonNullElse(Demangler.vtableType(load.vtable()), load.vtable());
      typesByLine
          .computeIfAbsent(lineAt(load.instruction(), binary), _ -> new TreeMap<>())
          .merge(type, load.count(), PairCounts::sum);
    }
    List<VirtualCall> calls = new ArrayList<>();
    typesByLine.forEach((line, types) -> calls.add(call(line, types)));
    calls.sort(Comparator.comparingLong(VirtualCall::loads).reversed());
    return calls;
  }

  private static VirtualCall call(Line line, Map<String, Long> counts) {
    List<VirtualCall.Type> types = new ArrayList<>();
    counts.forEach((name, loads) -> types.add(new VirtualCall.Type(name, loads)));
    types.sort(Comparator.comparingLong(VirtualCall.Type::loads).reversed());
    long loads = counts.values().stream().reduce(0L, PairCounts::sum);
    return new VirtualCall(line.function, line.position, loads, types);
  }

  private static Line lineAt(long address, Binary binary) {
    List<SourceFrame> frames = binary.frames(address);
    SourceFrame frame = frames.isEmpty() ? SourceFrame.named("[unknown]") : frames.getFirst();
    return new Line(
        Demangler.functionName(frame.function()),
        frame.file() == null ? Text.hex(address) : frame.file() + ":" + frame.line());
  }
}
