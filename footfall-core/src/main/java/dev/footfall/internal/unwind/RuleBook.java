package dev.footfall.internal.unwind;

import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.dwarf.cfi.CfaProgram;
import dev.footfall.internal.dwarf.cfi.Fde;
import dev.footfall.internal.dwarf.cfi.FrameTable;
import dev.footfall.internal.dwarf.cfi.PlacedBytes;
import dev.footfall.internal.dwarf.cfi.Row;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.GeneratedCode;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.jitdump.JitFunction;
import dev.footfall.internal.jitdump.JitRecord;
import dev.footfall.internal.symbols.Binary;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rule for any instruction, and runs each function's call-frame instructions only once.
 * Thread-safe, so that the unwinders of one recording share it.
 */
public final class RuleBook {
  /** Generated code is taken to lie here, since an entry at address 0 counts as discarded. */
  private static final long GENERATED_BASE = 1L << 32;

  private static final int RECENT_BITS = 14;
  private static final int NEIGHBOURHOOD_BITS = 8;

  public final Abi abi;
  private final Diagnostics diagnostics;

  /** By a hash of the object and of an address's neighbourhood. Threads may race for a slot. */
  private final @Nullable FunctionRules[] recent = new FunctionRules[1 << RECENT_BITS];

  private final BareCode bareCode;
  private final Map<CodeObject, ConcurrentSkipListMap<Long, FunctionRules>> functions =
      new ConcurrentHashMap<>();

  public RuleBook(Abi abi, Diagnostics diagnostics) {
    this.abi = abi;
    this.diagnostics = diagnostics;
    this.bareCode = abi.newBareCode();
  }

  /**
   * @param offset of the next instruction to run
   * @param interrupted false if that instruction follows a call
   */
  FrameRule find(CodeObject object, long offset, boolean interrupted) {
    long inside = interrupted ? offset : offset - 1;
    FrameRule rule = null;
    if (object instanceof MappedFile file) {
      rule = inFile(file, inside, offset);
    } else if (object instanceof GeneratedCode code) {
      rule = inGenerated(code, inside);
    }
    rule = rule == null ? bareCode.signalReturn(object, offset) : rule;
    rule = rule == null && interrupted ? bareCode.withinSignalReturn(object, offset) : rule;
    if (rule != null) {
      return rule;
    }
    return interrupted
        ? bareCode.interruptedAt(object, offset)
        : bareCode.returningTo(object, offset);
  }

  /** The rule that the instructions from an offset on imply, whatever a table says. */
  FrameRule byInstructions(CodeObject object, long offset) {
    return bareCode.interruptedAt(object, offset);
  }

  /** Drops the rules of code that no later sample can have. */
  public void forget(CodeObject object) {
    functions.remove(object);
    Arrays.fill(recent, null);
  }

  private @Nullable FrameRule inFile(MappedFile file, long offset, long next) {
    Binary binary = file.binary();
    long address = binary == null ? -1 : binary.linkAddress(offset);
    if (binary == null || address == -1 || binary.elf().machine() != abi.elfMachine) {
      return null;
    }
    FunctionRules function = known(file, address);
    if (function == null) {
      function = learn(file, binary.callFrames().find(address));
    }
    // Code is left unread where it can be, since that would bring its pages into this process.
    boolean isInside =
        bareCode.describesSignalReturn() && function != null && function.fde.contains(address + 1);
    FrameRule trampoline = isInside ? null : bareCode.signalReturn(file, next);
    if (trampoline != null) {
      return trampoline;
    }
    return function != null ? function.at(address) : bareCode.linkerCode(binary.elf(), address);
  }

  private @Nullable FrameRule inGenerated(GeneratedCode code, long offset) {
    JitFunction generated = code.function();
    JitRecord.Unwind record = generated.unwind();
    if (record == null || record.ehFrame().size() == 0) {
      return null;
    }
    long address = GENERATED_BASE + offset;
    FunctionRules function = known(code, address);
    if (function == null) {
      long frameAddress = GENERATED_BASE + generated.ehFrameOffset();
      PlacedBytes frames = new PlacedBytes(record.ehFrame(), frameAddress, Long.BYTES);
      function = learn(code, FrameTable.ofEhFrame(frames, null, diagnostics).find(address));
    }
    return function == null ? null : function.at(address);
  }

  private @Nullable FunctionRules known(CodeObject object, long address) {
    long key = (address >>> NEIGHBOURHOOD_BITS) + object.hashCode();
    int slot = (int) ((key * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - RECENT_BITS));
    FunctionRules last = recent[slot];
    if (last != null && last.owner.equals(object) && last.fde.contains(address)) {
      return last;
    }
    ConcurrentSkipListMap<Long, FunctionRules> byStart = functions.get(object);
    Map.Entry<Long, FunctionRules> below = byStart == null ? null : byStart.floorEntry(address);
    if (below == null || !below.getValue().fde.contains(address)) {
      return null;
    }
    recent[slot] = below.getValue();
    return below.getValue();
  }

  private @Nullable FunctionRules learn(CodeObject object, @Nullable Fde fde) {
    if (fde == null) {
      return null;
    }
    try {
      FunctionRules function = new FunctionRules(object, fde);
      functions
          .computeIfAbsent(object, _ -> new ConcurrentSkipListMap<>())
          .put(fde.start(), function);
      return function;
    } catch (MalformedException e) {
      diagnostics.damage(
          object.path() + ": some call-frame instructions are damaged; frame pointers stand in");
      return null;
    }
  }

  private final class FunctionRules {
    final CodeObject owner;
    final Fde fde;
    private final List<Row> rows;
    private final @Nullable FrameRule[] rules;

    FunctionRules(CodeObject owner, Fde fde) {
      this.owner = owner;
      this.fde = fde;
      rows = CfaProgram.rows(fde);
      rules = new FrameRule[rows.size()];
    }

    FrameRule at(long address) {
      int low = 0;
      int high = rows.size();
      while (high - low > 1) {
        int middle = (low + high) >>> 1;
        if (rows.get(middle).start() - address <= 0) {
          low = middle;
        } else {
          high = middle;
        }
      }
      // Two threads may both make the rule, which is immutable.
      FrameRule rule = rules[low];
      if (rule == null) {
        rule =
            FrameRule.of(abi, rows.get(low), fde.cie().returnRegister(), fde.cie().signalFrame());
        rules[low] = rule;
      }
      return rule;
    }
  }
}
