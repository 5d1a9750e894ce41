package dev.footfall.internal.analysis.pgo.binary;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import java.util.Arrays;

/** The instructions from one symbol to the next, decoded one after the other. Immutable. */
final class Sweep {
  private static final Flow[] FLOWS = Flow.values();

  private final long start;

  private final int[] offsets;
  private final byte[] lengths;

  /** By offset, where an instruction starts: its flow's place in {@link #FLOWS}, plus one. */
  private final byte[] flows;

  /** How many of the instructions before each never fall through. */
  private final int[] barriersBefore;

  /** Bytes that are no instruction are skipped, {@code step} at a time. */
  @SuppressWarnings("EnumOrdinal") // it only indexes an array
  Sweep(long start, Bytes content, InstructionDecoder decoder, int step) {
    this.start = start;
    byte[] code = content.toArray(0, content.size());
    int[] found = new int[code.length];
    byte[] foundLengths = new byte[code.length];
    flows = new byte[code.length];
    int count = 0;
    for (int at = 0; at < code.length; ) {
      Flow flow = decoder.decode(code, at, code.length, start + at);
      if (flow.isInstruction()) {
        found[count] = at;
        foundLengths[count++] = (byte) decoder.length();
        flows[at] = (byte) (flow.ordinal() + 1);
      }
      at += flow.isInstruction() ? decoder.length() : step;
    }

    offsets = Arrays.copyOf(found, count);
    lengths = Arrays.copyOf(foundLengths, count);

    barriersBefore = new int[count + 1];
    for (int i = 0; i < count; i++) {
      barriersBefore[i + 1] = barriersBefore[i] + (isBarrier(flowAt(address(i))) ? 1 : 0);
    }
  }

  long address(int index) {
    return start + offsets[index];
  }

  int length(int index) {
    return lengths[index];
  }

  /** {@link Flow#INVALID} where no instruction starts. */
  Flow flowAt(long address) {
    int flow =
        Long.compareUnsigned(address - start, flows.length) < 0
            ? flows[(int) (address - start)]
            : 0;
    return flow == 0 ? Flow.INVALID : FLOWS[flow - 1];
  }

  /** The first instruction at or after an address, or else how many there are. */
  int ceiling(long address) {
    int found = Arrays.binarySearch(offsets, Math.clamp(address - start, 0, Integer.MAX_VALUE));
    return found >= 0 ? found : -found - 1;
  }

  /** Whether an instruction in {@code [from, to)} always leaves the straight line. */
  boolean hasBarrier(long from, long to) {
    return barriersBefore[ceiling(to)] > barriersBefore[ceiling(from)];
  }

  /** llvm-profgen does not count an indirect jump, and its profiles are the reference. */
  private static boolean isBarrier(Flow flow) {
    return flow == Flow.JUMP
        || flow == Flow.CALL
        || flow == Flow.INDIRECT_CALL
        || flow == Flow.RETURN;
  }
}
