package dev.footfall.internal.probe.plan;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.isa.Effect;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.Term;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.symbols.Symbol;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds what an ifunc's resolver can choose: the functions whose addresses it forms or loads. */
final class IndirectFunctions {
  private static final int REGISTERS = 32;
  private static final int MAX_HELPERS = 16;
  private static final int MAX_TABLE_SIZE = 512;
  private static final int ADRP_MASK = 0x9f000000;
  private static final int ADRP = 0x90000000;

  private final ProbedCode code;
  private final InstructionDecoder decoder;
  private final Set<Long> read = new HashSet<>();
  private final Set<Long> found = new TreeSet<>();

  /** What each register was last given, in order of address. 0 is unknown. */
  private final long[] registers = new long[REGISTERS];

  private IndirectFunctions(ProbedCode code) {
    this.code = code;
    decoder = code.isa().newDecoder();
  }

  static Set<Long> implementations(ProbedCode code, long resolver) {
    IndirectFunctions search = new IndirectFunctions(code);
    search.readFunction(resolver);
    search.found.remove(resolver);
    return search.found;
  }

  private void readFunction(long address) {
    ControlFlowGraph graph =
        read.size() < MAX_HELPERS && read.add(address) ? code.graphAround(address) : null;
    if (graph == null) {
      return;
    }
    for (Block block : graph.blocks()) {
      for (long at = block.address(); at < block.end(); at += graph.partOf(at).lengthAt(at)) {
        readInstruction(at);
      }
    }
    boolean delegates = found.isEmpty();
    for (Call call : graph.calls()) {
      if (call.kind() == Call.Kind.DIRECT && (delegates || call.tail())) {
        readFunction(call.target());
      }
    }
  }

  private void readInstruction(long address) {
    Bytes bytes = code.binary.elf().contentAt(address);
    Flow flow = decoder.decode(bytes, 0, address);
    if (decoder.effect(flow) instanceof Effect.Assign assign) {
      long value = valueOf(assign.value());
      if (assign.place() instanceof Term.Register(int number)) {
        registers[number] = value;
      }
      // The page that a function lies in may happen to be the start of another.
      if (code.isa() != Isa.AARCH64 || (bytes.i32(0) & ADRP_MASK) != ADRP) {
        consider(value);
      }
    } else if (flow == Flow.PLAIN && decoder.mentionedAddress() != 0) {
      consider(pointerAt(decoder.mentionedAddress()));
    }
  }

  private long valueOf(Term term) {
    return switch (term) {
      case Term.Constant(long value) -> value;
      case Term.Register(int number) -> registers[number];
      case Term.Sum(Term base, Term.Constant(long offset)) ->
          valueOf(base) == 0 ? 0 : valueOf(base) + offset;
      case Term.Either either -> {
        consider(valueOf(either.second()));
        yield 0;
      }
      case Term.Memory memory when memory.size() == Long.BYTES -> load(memory.address());
      default -> 0;
    };
  }

  private long load(Term address) {
    if (address instanceof Term.Sum(Term.Scaled _, Term.Constant(long table))) {
      consider(table);
    }
    return pointerAt(valueOf(address));
  }

  /** An exported implementation is reached through the GOT, by name. */
  private long pointerAt(long slot) {
    String imported = slot == 0 ? null : code.space.importAt(slot);
    if (imported == null) {
      return slot == 0 ? 0 : code.space.pointerAt(slot);
    }
    List<Symbol> own = code.binary.functionsNamed(imported::equals);
    return own.isEmpty() ? 0 : own.getFirst().address();
  }

  /** Takes a function's address, or that of a table of them. */
  private void consider(long value) {
    Symbol table = value == 0 ? null : code.space.dataAt(value);
    if (table == null) {
      addIfFunction(value);
    } else if (table.address() == value && table.size() <= MAX_TABLE_SIZE) {
      for (int offset = 0; offset + Long.BYTES <= table.size(); offset += Long.BYTES) {
        addIfFunction(pointerAt(value + offset));
      }
    }
  }

  /** In a file that is loaded anywhere, a bit mask can look like an address, but is never one. */
  private void addIfFunction(long value) {
    boolean isFormed =
        code.isa() == Isa.AARCH64
            || decoder.mentionedAddress() != 0
            || code.binary.elf().type() == ElfFile.EXECUTABLE;
    if (value != 0 && isFormed && code.startsFunction(value)) {
      found.add(value);
    }
  }
}
