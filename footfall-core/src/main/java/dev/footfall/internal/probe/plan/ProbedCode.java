package dev.footfall.internal.probe.plan;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.probe.fetch.Point;
import dev.footfall.internal.probe.fetch.Registers;
import dev.footfall.internal.runtime.CallingConvention;
import dev.footfall.internal.runtime.CallingConvention.MovingStacks;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.internal.symbols.Binary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The binary that is being probed, at its link-time addresses. Not thread-safe. */
final class ProbedCode {
  final Binary binary;
  final CodeSpace space;
  final Diagnostics diagnostics;

  private final Map<Long, ControlFlowGraph> graphs = new HashMap<>();
  private final Lazy<List<CallingConvention>> conventions;

  ProbedCode(Binary binary, Diagnostics diagnostics) {
    this.binary = binary;
    this.diagnostics = diagnostics;
    ElfFile elf = binary.elf();
    if (elf.isDebugOnly() || (elf.type() != ElfFile.EXECUTABLE && elf.type() != ElfFile.SHARED)) {
      throw failure("only an executable or a shared library can be probed");
    }
    if (elf.machine() != ElfFile.X86_64 && elf.machine() != ElfFile.AARCH64) {
      throw failure("only x86-64 and AArch64 code can be probed");
    }
    for (Segment segment : elf.segments()) {
      // Addresses are compared as signed numbers from here on.
      if (segment.isLoad()
          && (segment.address() | segment.fileSize() | (segment.address() + segment.fileSize()))
              < 0) {
        throw failure("has a segment at addresses that no process can have");
      }
    }
    if (elf.damage() != null) {
      diagnostics.damage(elf.damage());
    }
    space = CodeSpace.of(binary, diagnostics);
    conventions = new Lazy<>(() -> Runtimes.conventionsIn(binary, space.isa()));
  }

  Isa isa() {
    return space.isa();
  }

  List<Unit> units() {
    Dwarf dwarf = binary.dwarf();
    return dwarf == null ? List.of() : dwarf.units(Parallel.defaultThreads());
  }

  @Nullable Unit unitAt(long address) {
    Dwarf dwarf = binary.dwarf();
    return dwarf == null ? null : dwarf.unitAt(address);
  }

  ControlFlowGraph graphOf(Function function) {
    return graphs.computeIfAbsent(function.address(), _ -> space.graphOf(function));
  }

  /** The graph of the function that holds an address, or null if none is known to. */
  @Nullable ControlFlowGraph graphAround(long address) {
    Function function = space.functionAt(address);
    return function == null ? null : graphOf(function);
  }

  boolean startsFunction(long address) {
    Function function = space.functionAt(address);
    return function != null && function.address() == address;
  }

  /** Null for code that is called as C is. */
  @Nullable CallingConvention conventionAt(long address) {
    for (CallingConvention convention : conventions.get()) {
      if (convention.covers(address)) {
        return convention;
      }
    }
    return null;
  }

  @Nullable MovingStacks movingStacksAt(long address) {
    CallingConvention convention = conventionAt(address);
    return convention == null ? null : convention.movingStacks();
  }

  Point point(long address, Point.Stage stage, List<Die> scopes, List<String> operands) {
    return new Point(
        binary, Registers.of(isa()), address, stage, conventionAt(address), scopes, operands);
  }

  /** For example {@code parse+0x1c}. */
  String describe(long address) {
    Function function = space.functionAt(address);
    if (function == null) {
      return Text.hex(address);
    }
    long offset = address - function.address();
    return FunctionFinder.shown(function.name()) + (offset == 0 ? "" : "+" + Text.hex(offset));
  }

  String functionName(long address) {
    Function function = space.functionAt(address);
    return function == null ? Text.hex(address) : FunctionFinder.shown(function.wholeName());
  }

  void warn(String text) {
    diagnostics.warn(Text.printable(text));
  }

  FootfallException failure(String problem) {
    return new FootfallException(Text.printable(binary.elf().name() + ": " + problem));
  }

  boolean catchesExceptions() {
    return binary.elf().section(".gcc_except_table") != null;
  }

  /** The address of the instruction that follows one. */
  long after(long address) {
    InstructionDecoder decoder = isa().newDecoder();
    boolean isKnown = decoder.decode(binary.elf().contentAt(address), 0, address).isInstruction();
    return address + (isKnown ? decoder.length() : 1);
  }
}
