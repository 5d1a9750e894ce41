package dev.footfall.internal.flow.graph;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What objdump's straight sweep finds in an x86 file. */
final class Objdump {
  record Instruction(int length, String text) {
    boolean isPadding() {
      return text.contains("nop") || text.startsWith("int3") || text.matches("xchg +%ax,%ax");
    }
  }

  private Objdump() {}

  static NavigableMap<Long, Instruction> of(Path file) {
    NavigableMap<Long, Instruction> instructions = new TreeMap<>();
    Run.output(file.getParent(), Tools.require("objdump"), "-d", "-z", "--insn-width=15", file)
        .lines()
        .map(line -> line.split("\t", 3))
        .filter(fields -> fields.length == 3)
        .forEach(fields ->
            instructions.put(
                Long.parseLong(fields[0].strip().replace(":", ""), 16),
                new Instruction((fields[1].strip().length() + 1) / 3, fields[2])));
    return instructions;
  }
}
