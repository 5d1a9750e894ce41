package dev.footfall.internal.analysis.pgo;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.dwarf.cfi.ExceptionTable.CallSite;
import dev.footfall.internal.dwarf.cfi.Fde;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.model.RangeIndex;
import dev.footfall.internal.symbols.Symbol;

/** The basic blocks of a function, in the order of their addresses. A call does not end one. */
final class Blocks {
  private final long[] starts;
  private final long end;

  /** {@code entered} are more addresses at which a block is known to start. */
  Blocks(Target target, Symbol function, LongArrayList entered) {
    end = function.end();
    LongArrayList leaders = LongArrayList.from(function.address());
    leaders.addAll(entered);
    InstructionDecoder decoder = target.code().newDecoder();
    Bytes code = target.binary().elf().contentAt(function.address());
    target
        .code()
        .forEach(
            function.address(),
            end,
            (address, length, flow) -> {
              if (flow == Flow.CONDITIONAL || flow == Flow.JUMP) {
                decoder.decode(code, address - function.address(), address);
                leaders.add(decoder.target());
              }
              if (endsBlock(flow)) {
                leaders.add(address + length);
              }
            });
    Fde frame = target.binary().callFrames().find(function.address());
    if (frame != null && frame.lsda() != 0) {
      for (CallSite site : target.binary().callFrames().callSites(frame)) {
        leaders.add(site.landingPad());
      }
    }
    leaders.removeAll(leader -> !function.contains(leader));
    starts = Addresses.ascending(leaders);
  }

  int count() {
    return starts.length;
  }

  long start(int block) {
    return starts[block];
  }

  long end(int block) {
    return block + 1 < starts.length ? starts[block + 1] : end;
  }

  /** The block that holds an address of the function. */
  int at(long address) {
    return RangeIndex.floor(starts, 0, starts.length, address);
  }

  private static boolean endsBlock(Flow flow) {
    return switch (flow) {
      case CONDITIONAL, JUMP, INDIRECT_JUMP, RETURN, FAR_RETURN, FAR_JUMP, TRAP -> true;
      default -> false;
    };
  }
}
