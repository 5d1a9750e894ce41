package dev.footfall.internal.probe.fetch;

import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.cfi.CfaProgram;
import dev.footfall.internal.dwarf.cfi.Fde;
import dev.footfall.internal.dwarf.cfi.Row;
import dev.footfall.internal.dwarf.cfi.Rule;
import dev.footfall.internal.runtime.CallingConvention;
import dev.footfall.internal.runtime.CallingConvention.MovingStacks;
import dev.footfall.internal.symbols.Binary;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An instruction that is about to run, with what is needed to find values there.
 *
 * @param address a link-time address
 * @param convention null for the platform's own
 * @param scopes the function, and the blocks and inlined calls in it, outermost first
 * @param operands a USDT probe's arguments in assembler syntax
 */
public record Point(
    Binary binary,
    Registers registers,
    long address,
    Stage stage,
    @Nullable CallingConvention convention,
    List<Die> scopes,
    List<String> operands) {

  /** How far the function has come. */
  public enum Stage {
    /** Its arguments are where the caller put them. */
    ENTRY,
    BODY,
    RETURN,
    TAIL_CALL,
    /** The kernel's return probe fires: the code is the entry's, and the registers the caller's. */
    RETURNED
  }

  private static final int ARM_LINK_REGISTER = 30;

  /** The canonical frame address, which is the same all through one call. Null if unknown. */
  public @Nullable Fetch frameAddress() {
    return switch (stage) {
      case RETURNED -> registers.stackPointer();
      case RETURN -> SignedReturn.follows(this) ? describedFrameAddress() : registers.emptyFrame();
      case ENTRY, TAIL_CALL -> registers.emptyFrame();
      case BODY -> describedFrameAddress();
    };
  }

  /** The function's return address. Null if unknown, or if the frame pointer leads to it. */
  public @Nullable Fetch callerOutsideChain() {
    Fetch frame = frameAddress();
    if (stage == Stage.RETURNED || frame == null || SignedReturn.follows(this)) {
      return null;
    }
    if (registers == Registers.AARCH64) {
      return frame.equals(registers.emptyFrame())
          ? registers.byDwarfNumber(ARM_LINK_REGISTER)
          : null;
    }
    boolean isChained =
        (convention != null && convention.alwaysChainsFrames())
            ? !frame.equals(registers.emptyFrame())
            : !frame.base().equals(registers.stackPointer().base());
    return isChained ? null : frame.plus(-Long.BYTES).load();
  }

  /** The address of the task whose stack the code runs on. Null unless stacks move. */
  public @Nullable Fetch task() {
    MovingStacks stacks = convention == null ? null : convention.movingStacks();
    return stacks == null ? null : Registers.fetch(stacks.taskRegister());
  }

  /** The upper end of the {@link #task}'s stack. Null unless stacks move. */
  public @Nullable Fetch stackEnd() {
    MovingStacks stacks = convention == null ? null : convention.movingStacks();
    return stacks == null
        ? null
        : Registers.fetch(stacks.taskRegister()).plus(stacks.endOffset()).load();
  }

  private @Nullable Fetch describedFrameAddress() {
    Fde fde = binary.callFrames().find(address);
    try {
      Rule rule = null;
      for (Row row : fde == null ? List.<Row>of() : CfaProgram.rows(fde)) {
        rule = Long.compareUnsigned(row.start(), address) <= 0 ? row.cfa() : rule;
      }
      return rule instanceof Rule.RegisterPlus(int register, long offset)
          ? registers.byDwarfNumber(register).plus(offset)
          : null;
    } catch (MalformedException | Unavailable e) {
      return null;
    }
  }

  Fetch requiredFrameAddress() {
    return Objects.requireNonNullElseGet(
        frameAddress(),
        () -> {
          throw new Unavailable("is on the stack, and nothing describes the frame");
        });
  }

  /** The kernel finds a variable by its distance from the probe, as if both were in one segment. */
  Fetch variableAt(long linkAddress) {
    return Globals.addressOf(
        linkAddress,
        binary.elf(),
        place -> Fetch.inFile(place - address + binary.fileOffset(address)));
  }
}
