package dev.footfall.internal.flow.graph;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.dwarf.cfi.ExceptionTable.CallSite;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.model.code.CodePart;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** A copy of one part of a function, and what has been learnt about each of its bytes. */
final class Body {

  /** The instruction here ends a block. */
  static final int ENDING = 1;

  static final int TABLE = 2;

  private static final int MAX_SIZE = 64 << 20;
  private static final int FIRST_READ = 1 << 16;

  final Function function;
  final long address;
  final byte[] code;
  final byte[] lengths;

  /** Where blocks start. */
  final BitSet leaders;

  private final byte[] marks;
  private final List<CallSite> callSites;

  Body(CodeSpace space, Function function) {
    this.function = function;
    address = function.address();
    code = read(space, function);
    if (code.length == 0) {
      throw new FootfallException(
          Text.printable(function.name()) + ": no code can be read at " + Text.hex(address));
    }
    lengths = new byte[code.length];
    marks = new byte[code.length];
    leaders = new BitSet(code.length);
    callSites = space.callSites(function);
  }

  /** As much as is there. The array grows with what was read, since a size may be damaged. */
  static byte[] read(CodeSpace space, Function function) {
    int wanted = Math.clamp(function.size(), 0, MAX_SIZE);
    byte[] code = new byte[Math.min(wanted, FIRST_READ)];
    int count = space.read(function.address(), code, 0, code.length);
    while (count == code.length && count < wanted) {
      code = Arrays.copyOf(code, Math.min(wanted, count * 2));
      count += space.read(function.address() + count, code, count, code.length - count);
    }
    return count == code.length ? code : Arrays.copyOf(code, count);
  }

  boolean contains(long candidate) {
    return Long.compareUnsigned(candidate - address, code.length) < 0;
  }

  int offsetOf(long candidate) {
    return (int) (candidate - address);
  }

  boolean has(int offset, int mark) {
    return (marks[offset] & mark) != 0;
  }

  void mark(int offset, int mark) {
    marks[offset] |= (byte) mark;
  }

  Flow decode(InstructionDecoder decoder, int offset) {
    return decoder.decode(code, offset, code.length, address + offset);
  }

  /** Where the run of padding instructions that starts at {@code offset} ends, at most at limit. */
  int skipPadding(InstructionDecoder decoder, int offset, int limit) {
    while (offset < limit
        && decoder.decode(code, offset, limit, address + offset).isInstruction()
        && decoder.isPadding()) {
      offset += decoder.length();
    }
    return offset;
  }

  /** Where an exception goes that passes through the instruction at an address, or 0. */
  long landingPadOf(long instruction) {
    int low = 0;
    int high = callSites.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      CallSite site = callSites.get(middle);
      if (instruction < site.start()) {
        high = middle;
      } else if (instruction >= site.end()) {
        low = middle + 1;
      } else {
        return site.landingPad();
      }
    }
    return 0;
  }

  List<CallSite> callSites() {
    return callSites;
  }

  CodePart toPart() {
    return new CodePart(function.name(), address, code, lengths);
  }
}
