package dev.footfall.internal.dwarf;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells what an address is in the source, and how far that holds. Not thread-safe. */
public final class FrameWalker {
  private final Dwarf dwarf;
  private final boolean keepsFunctions;
  private @Nullable InlineTree function;
  private long address;

  FrameWalker(Dwarf dwarf, boolean keepsFunctions) {
    this.dwarf = dwarf;
    this.keepsFunctions = keepsFunctions;
  }

  /** Returns what {@link Dwarf#frames} does. */
  public List<DwarfFrame> moveTo(long newAddress) {
    address = newAddress;
    Unit unit = dwarf.unitAt(address);
    function = unit == null ? null : unit.functions().treeAt(address, function, keepsFunctions);
    return function == null ? dwarf.frames(address) : function.frames(address);
  }

  /** The entry of each frame at the last address. Empty if no function holds it. */
  public List<Die> entries() {
    return function == null ? List.of() : function.entries(address);
  }

  /** Within a function, the frames are the same from the last address up to this one. */
  public long sameUntil() {
    return function == null ? address + 1 : function.sameFramesUntil(address);
  }
}
