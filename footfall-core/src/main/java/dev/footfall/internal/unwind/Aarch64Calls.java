package dev.footfall.internal.unwind;

import static dev.footfall.internal.unwind.StackFrame.UNKNOWN;

import dev.footfall.internal.dwarf.cfi.Fde;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.isa.Aarch64Machine;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.unwind.SiteCache.Site;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells from a running process's AArch64 code which function calls which. */
final class Aarch64Calls {
  private static final int INSTRUCTION = Integer.BYTES;
  private static final int LONGEST_FUNCTION = 64 << 10;
  private static final int LONGEST_PROLOGUE = 64 * INSTRUCTION;
  private static final int LONGEST_STUB = 6 * INSTRUCTION;

  /** A longer function is not searched for tail calls. */
  private static final int LONGEST_WRAPPER = 2 << 10;

  private static final int MOST_TAIL_CALLS = 8;

  /** Any will do. */
  private static final long ENTRY_SP = 1L << 40;

  /** It begins at {@code start} in memory, and at {@code offset} in its file. */
  record Function(MappedFile file, long offset, long start, long size) {
    boolean contains(long address) {
      return address >= start && address - start < size;
    }

    byte[] code(int most) {
      byte[] code = new byte[Math.clamp(size, 0, most)];
      return Arrays.copyOf(code, file.read(offset, code, 0, code.length));
    }
  }

  private final SiteCache sites;
  private final InstructionDecoder decoder = Isa.AARCH64.newDecoder();
  private final byte[] word = new byte[INSTRUCTION];

  Aarch64Calls(SiteCache sites) {
    this.sites = sites;
  }

  @Nullable Function functionAt(StackFrame frame, long pc) {
    Site site = sites.of(frame, pc, true);
    Binary binary = site.object instanceof MappedFile file ? file.binary() : null;
    if (binary == null || !(site.object instanceof MappedFile file)) {
      return null;
    }
    long address = binary.linkAddress(site.offset());
    Fde fde = address == -1 ? null : binary.callFrames().find(address);
    if (fde != null) {
      long passed = address - fde.start();
      return new Function(file, site.offset() - passed, pc - passed, fde.size());
    }
    CodeObject.Extent named = file.functionAt(site.offset());
    return named == null
        ? null
        : new Function(file, named.offset(), pc - site.offset() + named.offset(), named.size());
  }

  /** An interpreter makes its return addresses up, so any address of generated code counts. */
  boolean followsCall(StackFrame frame, long address) {
    CodeObject object = address % INSTRUCTION == 0 ? sites.of(frame, address, false).object : null;
    if (!(object instanceof MappedFile)) {
      return object != null;
    }
    Flow flow = decode(frame, address - INSTRUCTION);
    return flow == Flow.CALL || flow == Flow.INDIRECT_CALL;
  }

  boolean isIndirect(StackFrame frame, long returnAddress) {
    return decode(frame, returnAddress - INSTRUCTION) != Flow.CALL;
  }

  /** The functions that may return to an address: the one that was called, and its tail calls. */
  List<Function> calledBefore(StackFrame frame, long returnAddress) {
    return isIndirect(frame, returnAddress) ? List.of() : reachedFrom(frame, decoder.target());
  }

  /** The address after a call in {@code caller} that leads to {@code callee}, if there is one. */
  long returnFrom(StackFrame frame, Function caller, Function callee) {
    byte[] code = caller.code(LONGEST_FUNCTION);
    for (int at = 0; at < code.length; at += INSTRUCTION) {
      if (decoder.decode(code, at, code.length, caller.start + at) == Flow.CALL
          && reachedFrom(frame, decoder.target()).contains(callee)) {
        return caller.start + at + INSTRUCTION;
      }
    }
    return UNKNOWN;
  }

  /** How far above the stack pointer a function's prologue leaves its frame pointer. */
  long depthOfRecord(Function function) {
    byte[] code = function.code(LONGEST_PROLOGUE);
    long[] registers = new long[Aarch64Machine.REGISTER_COUNT];
    Arrays.fill(registers, UNKNOWN);
    registers[Aarch64Machine.SP] = ENTRY_SP;
    Aarch64Machine machine = new Aarch64Machine(registers, _ -> UNKNOWN);
    long depth = 0;
    for (int at = 0; at < code.length; at += INSTRUCTION) {
      Flow flow = decoder.decode(code, at, code.length, at);
      if (flow == Flow.PLAIN) {
        machine.execute(decoder);
      } else if (machine.fp() != UNKNOWN) {
        break;
      }
      depth =
          machine.fp() == UNKNOWN || machine.sp() == UNKNOWN ? depth : machine.fp() - machine.sp();
    }
    return depth;
  }

  private List<Function> reachedFrom(StackFrame frame, long target) {
    List<Function> reached = new ArrayList<>();
    add(frame, target, reached);
    for (int i = 0; i < reached.size() && reached.size() < MOST_TAIL_CALLS; i++) {
      Function function = reached.get(i);
      byte[] code = function.code(function.size <= LONGEST_WRAPPER ? LONGEST_WRAPPER : 0);
      for (int at = 0; at < code.length; at += INSTRUCTION) {
        if (decoder.decode(code, at, code.length, function.start + at) == Flow.JUMP
            && !function.contains(decoder.target())) {
          add(frame, decoder.target(), reached);
        }
      }
    }
    return reached;
  }

  private void add(StackFrame frame, long target, List<Function> reached) {
    Function function = functionAt(frame, behindStub(frame, target));
    if (function != null && !reached.contains(function)) {
      reached.add(function);
    }
  }

  /** Where a PLT stub or a linker's veneer leads, or the address itself if it is neither. */
  private long behindStub(StackFrame frame, long address) {
    OtherStacks memory = frame.otherStacks();
    long[] registers = new long[Aarch64Machine.REGISTER_COUNT];
    Arrays.fill(registers, UNKNOWN);
    Aarch64Machine machine =
        new Aarch64Machine(registers, slot -> memory == null ? UNKNOWN : memory.load(slot));
    for (long at = address; at < address + LONGEST_STUB; at += INSTRUCTION) {
      Flow flow = decode(frame, at);
      if (flow != Flow.PLAIN) {
        long target = flow == Flow.INDIRECT_JUMP ? machine.jumpTarget(decoder) : UNKNOWN;
        return target == UNKNOWN ? address : frame.abi.withoutSignature(target);
      }
      machine.execute(decoder);
    }
    return address;
  }

  private Flow decode(StackFrame frame, long pc) {
    Site site = sites.of(frame, pc, true);
    int size =
        site.object instanceof MappedFile file ? file.read(site.offset(), word, 0, INSTRUCTION) : 0;
    return decoder.decode(word, 0, size, pc);
  }
}
