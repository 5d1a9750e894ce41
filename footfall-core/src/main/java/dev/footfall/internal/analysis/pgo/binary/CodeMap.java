package dev.footfall.internal.analysis.pgo.binary;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.elf.SymbolTable;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.PltStubs;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Where a binary's instructions are. Its code is cut at every symbol, and a piece is decoded when
 * it is first asked about. Thread-safe.
 */
public final class CodeMap {
  /** Receives instructions. */
  @FunctionalInterface
  public interface Visitor {
    void visit(long address, int length);
  }

  private final ElfFile elf;
  private final Isa isa;
  private final List<Section> sections = new ArrayList<>();
  private final List<Section> stubs = new ArrayList<>();
  private final SymbolTable symbols;
  private final LongIntHashMap lastSymbolAt = new LongIntHashMap();
  private final int[] previousAlias;
  private final long[] cuts;
  private final AtomicReferenceArray<@Nullable Sweep> sweeps;

  CodeMap(Binary binary, Isa isa) {
    this.elf = binary.elf();
    this.isa = isa;
    LongArrayList edges = new LongArrayList();
    for (Section section : elf.sections()) {
      if (section.isLoaded() && section.isExecutable() && section.hasContent()) {
        sections.add(section);
        edges.add(section.address(), section.address() + section.size());
        if (PltStubs.holdsStubs(section)) {
          stubs.add(section);
        }
      }
    }
    symbols = binary.fullestSymbols();
    previousAlias = new int[symbols.count()];
    for (int i = 0; i < symbols.count(); i++) {
      if (symbols.isDefined(i) && sectionAt(sections, symbols.value(i)) != null) {
        edges.add(symbols.value(i));
        previousAlias[i] = lastSymbolAt.getOrDefault(symbols.value(i), -1);
        lastSymbolAt.put(symbols.value(i), i);
      }
    }
    cuts = Addresses.ascending(edges);
    sweeps = new AtomicReferenceArray<>(cuts.length);
  }

  public boolean isInstruction(long address) {
    return flowAt(address) != Flow.INVALID;
  }

  /** {@link Flow#INVALID} where no instruction starts. */
  public Flow flowAt(long address) {
    int piece = pieceAt(address);
    return piece < 0 ? Flow.INVALID : sweep(piece).flowAt(address);
  }

  public boolean contains(long address) {
    return sectionAt(sections, address) != null;
  }

  /** The names of all the symbols at an address. */
  public List<String> symbolsAt(long address) {
    List<String> names = new ArrayList<>();
    for (int i = lastSymbolAt.getOrDefault(address, -1); i >= 0; i = previousAlias[i]) {
      names.add(symbols.name(i));
    }
    return names;
  }

  /** Whether an address is in the PLT. */
  public boolean isStub(long address) {
    return sectionAt(stubs, address) != null;
  }

  /** Whether the CPU can run from one instruction to another without taking a branch. */
  public boolean isStraight(long first, long last) {
    if (Long.compareUnsigned(first, last) > 0 || !isInstruction(first) || !isInstruction(last)) {
      return false;
    }
    for (int piece = pieceAt(first), end = pieceAt(last); piece <= end; piece++) {
      if (sweep(piece).hasBarrier(first, last)) {
        return false;
      }
    }
    return true;
  }

  /** Visits the instructions that start in {@code [from, to)}. */
  public void forEach(long from, long to, Visitor visitor) {
    for (int piece = Math.max(0, pieceAt(from)), end = pieceAt(to - 1); piece <= end; piece++) {
      Sweep sweep = sweep(piece);
      for (int i = sweep.ceiling(from), stop = sweep.ceiling(to); i < stop; i++) {
        visitor.visit(sweep.address(i), sweep.length(i));
      }
    }
  }

  private int pieceAt(long address) {
    return RangeIndex.floor(cuts, 0, cuts.length, address);
  }

  /** Needs no lock: at worst, two threads decode the same piece. */
  private Sweep sweep(int piece) {
    Sweep sweep = sweeps.get(piece);
    if (sweep == null) {
      long start = cuts[piece];
      Bytes code = sectionAt(sections, start) == null ? Bytes.EMPTY : elf.contentAt(start);
      long size = piece + 1 < cuts.length ? cuts[piece + 1] - start : 0;
      int step = isa == Isa.AARCH64 ? Integer.BYTES : 1;
      sweep =
          new Sweep(start, code.slice(0, Math.clamp(size, 0, code.size())), isa.newDecoder(), step);
      sweeps.set(piece, sweep);
    }
    return sweep;
  }

  private static @Nullable Section sectionAt(List<Section> candidates, long address) {
    for (int i = 0; i < candidates.size(); i++) {
      if (candidates.get(i).contains(address)) {
        return candidates.get(i);
      }
    }
    return null;
  }
}
