package dev.footfall.internal.unwind;

import static dev.footfall.internal.dwarf.cfi.Expression.Machine.UNKNOWN;

import dev.footfall.internal.dwarf.cfi.Fde;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.X86Decoder;
import dev.footfall.internal.isa.X86Machine;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.unwind.SiteCache.Site;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A function's prologue says how far below the frame pointer it leaves the stack pointer. That is
 * exact unless the function allocates more, and then the frame record is the next one above. To
 * search from the stack pointer instead would find what earlier calls have left in local variables.
 */
final class X86RegisterSearch implements RegisterSearch {
  private static final int LONGEST_PROLOGUE = 160;
  private static final int LONGEST_CALL = 8;
  private static final int LONGEST_SEARCH = 64 << 10;

  /** A prologue that aligns the stack takes up to this much more, or less. */
  private static final int ALIGNMENT = 64;

  /** Any will do that is aligned as it is at a function's entry. */
  private static final long ENTRY_SP = (1L << 40) - Long.BYTES;

  private enum Fit {
    NONE,
    /** The call was of another function, which may have jumped to this one. */
    POSSIBLE,
    LIKELY
  }

  /** It begins at {@code start} in memory, and the frame is {@code passed} bytes into it. */
  private record Function(MappedFile file, long offset, long start, long size, long passed) {}

  private final SiteCache sites;
  private final X86Decoder decoder = new X86Decoder(Isa.X86_64);
  private final byte[] code = new byte[LONGEST_PROLOGUE];

  X86RegisterSearch(SiteCache sites) {
    this.sites = sites;
  }

  @Override
  public boolean restoreFramePointer(StackFrame frame) {
    Site site = sites.of(frame, frame.pc(), frame.isInterrupted());
    Function function = functionAt(site, frame.pc());
    long expected = frame.sp() + (function == null ? 0 : depthOfPrologue(function));
    long found = fitAt(frame, expected, function) == Fit.NONE ? UNKNOWN : expected;
    if (found == UNKNOWN) {
      found = search(frame, Math.max(frame.sp(), expected - ALIGNMENT), function);
    }
    frame.set(frame.abi.fp, found);
    return found != UNKNOWN;
  }

  private long search(StackFrame frame, long from, @Nullable Function function) {
    long possible = UNKNOWN;
    for (long fp = from;
        fp < from + LONGEST_SEARCH && frame.load(fp) != UNKNOWN;
        fp += Long.BYTES) {
      Fit fit = fitAt(frame, fp, function);
      if (fit == Fit.LIKELY) {
        return fp;
      }
      possible = fit == Fit.POSSIBLE && possible == UNKNOWN ? fp : possible;
    }
    return possible;
  }

  private static @Nullable Function functionAt(Site site, long pc) {
    if (!(site.object instanceof MappedFile file)) {
      return null;
    }
    Binary binary = file.binary();
    long address = binary == null ? -1 : binary.linkAddress(site.offset() - 1);
    Fde fde = binary == null || address == -1 ? null : binary.callFrames().find(address);
    if (fde == null) {
      return null;
    }
    long passed = address + 1 - fde.start();
    return new Function(file, site.offset() - passed, pc - passed, fde.size(), passed);
  }

  private long depthOfPrologue(Function function) {
    int size =
        function.file.read(function.offset, code, 0, Math.clamp(function.passed, 0, code.length));
    long[] registers = new long[X86Machine.REGISTER_COUNT];
    Arrays.fill(registers, UNKNOWN);
    registers[X86Machine.RSP] = ENTRY_SP;
    X86Machine machine = new X86Machine(registers, _ -> UNKNOWN);
    long depth = 0;
    for (int at = 0; at < size; at += decoder.length()) {
      Flow flow = decoder.decode(code, at, size, at);
      if (flow != Flow.PLAIN && flow != Flow.CONDITIONAL) {
        break;
      }
      machine.execute(decoder);
      long fp = machine.register(X86Machine.RBP);
      long sp = machine.register(X86Machine.RSP);
      if (fp == ENTRY_SP - Long.BYTES && sp != UNKNOWN) {
        depth = Math.max(depth, fp - sp);
      }
    }
    return depth;
  }

  /** Whether the word above an address may have been left by the call of {@code function}. */
  private Fit fitAt(StackFrame frame, long address, @Nullable Function function) {
    long pc = frame.load(address + Long.BYTES);
    if (pc == UNKNOWN || pc < LONGEST_CALL) {
      return Fit.NONE;
    }
    Site site = sites.of(frame, pc, false);
    if (!(site.object instanceof MappedFile file)) {
      // An interpreter makes its return addresses up.
      return site.object == null ? Fit.NONE : Fit.LIKELY;
    }
    if (file.read(site.offset() - LONGEST_CALL, code, 0, LONGEST_CALL) < LONGEST_CALL) {
      return Fit.NONE;
    }
    for (int at = 0; at < LONGEST_CALL - 1; at++) {
      Flow flow = decoder.decode(code, at, LONGEST_CALL, pc - LONGEST_CALL + at);
      if ((flow != Flow.CALL && flow != Flow.INDIRECT_CALL)
          || at + decoder.length() != LONGEST_CALL) {
        continue;
      } else if (function == null || (flow == Flow.CALL && decoder.target() == function.start)) {
        return Fit.LIKELY;
      } else if (pc > function.start && pc <= function.start + function.size) {
        return Fit.NONE; // an earlier call that the function made itself
      }
      return flow == Flow.CALL && file.equals(function.file) ? Fit.POSSIBLE : Fit.LIKELY;
    }
    return Fit.NONE;
  }
}
