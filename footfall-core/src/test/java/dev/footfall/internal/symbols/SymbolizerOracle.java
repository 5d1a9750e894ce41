package dev.footfall.internal.symbols;

import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.DwarfFrame;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compares what a {@link Binary} says of addresses with what llvm-symbolizer says. */
final class SymbolizerOracle {
  private static final Pattern FIELD = Pattern.compile("  ([A-Za-z ]+): (.*)");

  /** {@code inlined} counts the addresses with an inlined frame, to show that some were met. */
  record Comparison(int addresses, int inlined, List<String> differences) {}

  private SymbolizerOracle() {}

  /** Every {@code stride}th byte of the functions in {@code .text}. */
  static List<Long> codeAddresses(Binary binary, int stride) {
    Section text = Objects.requireNonNull(binary.elf().section(".text"));
    List<Long> addresses = new ArrayList<>();
    for (long address = text.address(); text.contains(address); address += stride) {
      if (binary.functionAt(address) != null) {
        addresses.add(address);
      }
    }
    return addresses;
  }

  /** {@code reference} is the binary itself, or a twin with DWARF that LLVM can read. */
  static Comparison compare(Binary binary, Path reference, List<Long> addresses) {
    StringBuilder input = new StringBuilder();
    addresses.forEach(address -> input.append("0x").append(Long.toHexString(address)).append('\n'));
    String[] answers =
        Run.outputFrom(
                input.toString(),
                reference.getParent(),
                Tools.llvm("llvm-symbolizer"),
                List.of("--verbose", "--no-demangle", "--no-debuginfod", "--obj=" + reference))
            .split("\n\n", -1);
    Map<String, List<Symbol>> symbols = new HashMap<>();
    for (Symbol symbol : binary.functionsWithAliases()) {
      symbols.computeIfAbsent(symbol.name(), _ -> new ArrayList<>()).add(symbol);
    }
    List<String> differences = new ArrayList<>();
    int inlined = 0;
    for (int i = 0; i < addresses.size(); i++) {
      long address = addresses.get(i);
      List<DwarfFrame> expected = parse(answers[i]);
      inlined += expected.size() > 1 ? 1 : 0;
      DwarfFrame outer = expected.removeLast();
      // Among the aliases of a function, LLVM chooses otherwise than perf and we do.
      boolean isAlias =
          symbols.getOrDefault(outer.function(), List.of()).stream()
              .anyMatch(symbol -> symbol.contains(address));
      Symbol chosen = binary.functionAt(address);
      expected.add(isAlias && chosen != null ? renamed(outer, chosen.name()) : outer);
      List<DwarfFrame> actual = ours(binary, address);
      if (actual.getLast().file() == null && outer.line() == 0) {
        // Where DWARF has no file, LLVM takes one from the symbol table.
        DwarfFrame last = expected.removeLast();
        expected.add(new DwarfFrame(last.function(), last.declarationLine(), null, 0, 0, 0));
      }
      if (!actual.equals(expected)) {
        differences.add(Long.toHexString(address) + "\n llvm " + expected + "\n ours " + actual);
      }
    }
    return new Comparison(addresses.size(), inlined, differences);
  }

  /** The frames that profiles show, with the details that only the DWARF view has. */
  private static List<DwarfFrame> ours(Binary binary, long address) {
    Dwarf dwarf = binary.dwarf();
    List<DwarfFrame> details = dwarf == null ? List.of() : dwarf.frames(address);
    List<DwarfFrame> frames = new ArrayList<>();
    for (SourceFrame frame : binary.frames(address)) {
      DwarfFrame detail =
          details.isEmpty() ? new DwarfFrame(null, 0, null, 0, 0, 0) : details.get(frames.size());
      frames.add(
          new DwarfFrame(
              frame.function(),
              detail.declarationLine(),
              frame.file(),
              frame.line(),
              detail.column(),
              detail.discriminator()));
    }
    return frames;
  }

  private static DwarfFrame renamed(DwarfFrame frame, String name) {
    return new DwarfFrame(
        name,
        frame.declarationLine(),
        frame.file(),
        frame.line(),
        frame.column(),
        frame.discriminator());
  }

  private static List<DwarfFrame> parse(String answer) {
    List<Map<String, String>> levels = new ArrayList<>();
    for (String line : answer.split("\n", -1)) {
      Matcher field = FIELD.matcher(line);
      if (field.matches()) {
        levels.getLast().put(field.group(1), field.group(2));
      } else {
        levels.add(new HashMap<>(Map.of("Function", line)));
      }
    }
    List<DwarfFrame> frames = new ArrayList<>();
    for (Map<String, String> level : levels) {
      frames.add(
          new DwarfFrame(
              known(level.get("Function")),
              number(level, "Function start line"),
              known(level.get("Filename")),
              number(level, "Line"),
              number(level, "Column"),
              number(level, "Discriminator")));
    }
    return frames;
  }

  private static @Nullable String known(@Nullable String text) {
    return "??".equals(text) ? null : text;
  }

  private static int number(Map<String, String> level, String field) {
    return Integer.parseUnsignedInt(level.getOrDefault(field, "0"));
  }
}
