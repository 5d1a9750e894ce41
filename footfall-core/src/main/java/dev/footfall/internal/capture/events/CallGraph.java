package dev.footfall.internal.capture.events;

import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.unwind.Abi;
import dev.footfall.profiles.CallGraphMethod;

/**
 * How a sample's callers are recorded.
 *
 * @param stackBytes how much of the stack {@link CallGraphMethod#DWARF} copies
 */
public record CallGraph(CallGraphMethod method, int stackBytes) {
  public static final CallGraph NONE = new CallGraph(CallGraphMethod.NONE, 0);
  public static final CallGraph AUTO = new CallGraph(CallGraphMethod.AUTO, 0);
  public static final CallGraph FRAME_POINTERS = new CallGraph(CallGraphMethod.FP, 0);

  /** Copies as much of the stack as the rings leave room for. */
  public static final CallGraph WHOLE_STACKS = new CallGraph(CallGraphMethod.DWARF, 0);

  public static final int LARGEST_COPY = 65528;

  /**
   * Parses {@code auto}, {@code none}, {@code fp}, {@code lbr}, {@code dwarf} or {@code
   * dwarf,BYTES}.
   *
   * @throws IllegalArgumentException for anything else
   */
  public static CallGraph parse(String text) {
    return switch (text) {
      case "none", "no" -> NONE;
      case "auto" -> AUTO;
      case "fp" -> FRAME_POINTERS;
      case "lbr" -> new CallGraph(CallGraphMethod.LBR, 0);
      case "dwarf" -> WHOLE_STACKS;
      default -> {
        if (!text.matches("dwarf,[0-9]{1,9}")) {
          throw new IllegalArgumentException(
              "'" + text + "' is not auto, fp, dwarf[,BYTES], lbr or none");
        }
        yield copying(Integer.parseInt(text.substring("dwarf,".length())));
      }
    };
  }

  /** Fails with an {@link IllegalArgumentException} if a sample cannot hold so many bytes. */
  public static CallGraph copying(int bytes) {
    if (bytes < 1 || bytes > LARGEST_COPY) {
      throw new IllegalArgumentException(
          "a copy of the stack has 1 to " + LARGEST_COPY + " bytes, not " + bytes);
    }
    return new CallGraph(CallGraphMethod.DWARF, Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES);
  }

  /** Has an event's samples hold their callers. */
  public void applyTo(AttrBuilder attr) {
    if (method != CallGraphMethod.NONE) {
      // The kernel's own limit, so that the recording says where its chains were cut.
      attr.samples(SampleField.CALLCHAIN)
          .maxStack((int) Math.min(KernelFiles.setting("perf_event_max_stack", 0), 0xffff));
    }
    if (method == CallGraphMethod.AUTO) {
      // The size is fitted to the rings once they are open.
      attr.userRegisters(abi().sampledRegisters()).unwound(LARGEST_COPY);
    } else if (method == CallGraphMethod.DWARF) {
      int fitting = RingSizes.copyFitting(attr.toAttr(), RingSizes.largest());
      attr.userRegisters(abi().sampledRegisters())
          .userStack(stackBytes != 0 ? stackBytes : fitting);
      attr.flags(AttrBuilder.EXCLUDE_CALLCHAIN_USER);
    } else if (method == CallGraphMethod.FP && abi().linkMask() != 0) {
      attr.userRegisters(abi().linkMask()); // a leaf's caller is not in the chain
    } else if (method == CallGraphMethod.LBR) {
      attr.branches(AttrBuilder.BRANCH_USER | EventAttr.BRANCH_CALL_STACK);
    }
  }

  /** This machine's. */
  public static Abi abi() {
    return Host.architecture().choose(Abi.X86_64, Abi.AARCH64);
  }
}
