package dev.footfall.internal.runtime.go;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.dwarf.cfi.Fde;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.symbols.Binary;
import org.jspecify.annotations.Nullable;

/** One stepper's view of a Go binary, at link-time addresses. Not thread-safe. */
final class GoCode {
  private static final int MOST_SITES = 1 << 16;
  private static final int MOST_TAIL_CALLS = 3;
  private static final int LONGEST_WRAPPER = 512;

  final Binary binary;
  final GoAbi abi;

  /** Null for an old Go, whose table is not read. */
  private final @Nullable GoTable table;

  private final LongObjectHashMap<GoSite> sites = new LongObjectHashMap<>();
  private GoAbi.@Nullable Notes notes;

  GoCode(Binary binary, GoAbi abi) {
    this.binary = binary;
    this.abi = abi;
    table = binary.functionTable() instanceof GoTable found ? found : null;
  }

  boolean hasTable() {
    return table != null;
  }

  @Nullable GoSite siteAt(long address) {
    GoSite site = sites.get(address);
    if (site == null && table != null) {
      site = table.siteAt(address);
      if (sites.size() == MOST_SITES) {
        sites.clear();
      }
      if (site != null) {
        sites.put(address, site);
      }
    }
    return site;
  }

  GoAbi.Notes notesOf(GoSite callOfC) {
    if (notes == null) {
      notes = abi.notesOf(binary.elf(), callOfC.entry());
    }
    return notes;
  }

  boolean isAt(long address, GoSite.Kind kind) {
    GoSite site = siteAt(address);
    return site != null && site.kind() == kind;
  }

  /** False if the instruction before a return address calls another function. */
  boolean mayCall(long returnAddress, GoSite callee) {
    long target = abi.calledBefore(binary.elf(), returnAddress);
    GoSite called = target == callee.entry() ? null : siteAt(target);
    return called == null
        || called.entry() != target
        || called.isAssembly()
        || called.isGenerated()
        || callee.kind() == GoSite.Kind.INJECTED;
  }

  /** False if a C function neither holds an address nor can jump to one that does. */
  boolean mayReach(long function, long address) {
    return mayReach(function, address, MOST_TAIL_CALLS);
  }

  private boolean mayReach(long function, long address, int tailCalls) {
    Fde bounds = binary.callFrames().find(function);
    if (bounds == null || bounds.contains(address) || bounds.size() > LONGEST_WRAPPER) {
      return true;
    }
    byte[] code = new byte[(int) bounds.size()];
    int size = binary.elf().contentAt(bounds.start()).copyUpTo(0, code, 0, code.length);
    InstructionDecoder decoder = abi.isa.newDecoder();
    for (int at = 0; at < size; at += Math.max(1, decoder.length())) {
      Flow flow = decoder.decode(code, at, size, bounds.start() + at);
      boolean leaves = flow == Flow.JUMP && !bounds.contains(decoder.target());
      if (flow == Flow.INDIRECT_JUMP
          || (leaves && (tailCalls == 0 || mayReach(decoder.target(), address, tailCalls - 1)))) {
        return true;
      }
    }
    return false;
  }
}
