package dev.footfall.internal.model.code;

import com.carrotsearch.hppc.LongObjectMap;
import dev.footfall.internal.model.SourceFrame;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A function as people read it.
 *
 * @param blocks those of the graph, in its order
 * @param callees the names of the graph's calls that have one, by their site
 * @param source the text of the lines whose files were found
 * @param others further functions or compiled versions that have the name which was asked for
 * @param heat null unless it comes from a recording
 */
public record Listing(
    FunctionInfo function,
    ControlFlowGraph graph,
    List<ListedBlock> blocks,
    LongObjectMap<String> callees,
    Map<ListedLine, String> source,
    List<FunctionInfo> others,
    @Nullable Heat heat) {
  /** A block with its label, such as {@code B3}, and its instructions. */
  public record ListedBlock(Block block, String label, List<Instruction> instructions) {}

  /**
   * One instruction.
   *
   * @param part the code that it lies in
   * @param frames innermost first, with demangled names; empty if nothing is known
   */
  public record Instruction(long address, CodePart part, String text, List<SourceFrame> frames) {
    public int length() {
      return part.lengthAt(address);
    }

    public byte[] bytes() {
      return part.bytes(address, length());
    }

    public String hexBytes() {
      return HexFormat.of().formatHex(bytes());
    }
  }

  public Listing withOthers(List<FunctionInfo> more) {
    return new Listing(function, graph, blocks, callees, source, more, heat);
  }

  public Listing withHeat(@Nullable Heat recorded) {
    return new Listing(function, graph, blocks, callees, source, others, recorded);
  }

  /** The instruction that covers an address. */
  public @Nullable Instruction instructionAt(long address) {
    for (ListedBlock listed : blocks) {
      if (isWithin(address, listed.block.address(), listed.block.end() - listed.block.address())) {
        for (Instruction instruction : listed.instructions) {
          if (isWithin(address, instruction.address, instruction.length())) {
            return instruction;
          }
        }
      }
    }
    return null;
  }

  private static boolean isWithin(long address, long start, long size) {
    return Long.compareUnsigned(address - start, size) < 0;
  }

  public long weightOf(ListedBlock block) {
    long weight = 0;
    for (int i = 0; heat != null && i < block.instructions.size(); i++) {
      weight += heat.weightAt(block.instructions.get(i).address);
    }
    return weight;
  }

  /** The source lines that have samples, heaviest first. Inlined code counts for its own line. */
  public Map<ListedLine, Long> lineWeights() {
    if (heat == null) {
      return Map.of();
    }
    Map<ListedLine, Long> weights = new LinkedHashMap<>();
    for (ListedBlock block : blocks) {
      for (Instruction instruction : block.instructions) {
        ListedLine line = ListedLine.of(instruction.frames);
        if (line != null && heat.weightAt(instruction.address) != 0) {
          weights.merge(line, heat.weightAt(instruction.address), Long::sum);
        }
      }
    }
    List<Map.Entry<ListedLine, Long>> entries = new ArrayList<>(weights.entrySet());
    entries.sort((a, b) -> Long.compare(b.getValue(), a.getValue()));
    Map<ListedLine, Long> sorted = new LinkedHashMap<>();
    entries.forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
    return sorted;
  }
}
