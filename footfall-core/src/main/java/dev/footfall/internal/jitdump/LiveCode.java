package dev.footfall.internal.jitdump;

import dev.footfall.internal.tables.AddressMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that are whole at one moment. One that is overwritten, even in part, is gone. */
public final class LiveCode {
  /** A function and its address. */
  public record Placed(long address, JitFunction function) {}

  private final AddressMap<Placed> byAddress = new AddressMap<>();

  /** Follows an event, and returns the functions that it overwrote. */
  public List<Placed> apply(CodeEvent event) {
    if (event instanceof CodeEvent.Moved moved) {
      remove(moved.from(), moved.function());
    } else if (event instanceof CodeEvent.Unloaded) {
      remove(event.address(), event.function());
      return List.of();
    }
    return put(event.address(), event.function());
  }

  /** Places a function, and returns those that it overwrote. */
  public List<Placed> put(long address, JitFunction function) {
    List<Placed> overwritten = new ArrayList<>(0);
    long last = function.size() == 0 ? address : address + function.size() - 1;
    for (Placed old; (old = byAddress.atOrBelow(last)) != null && reaches(old, address); ) {
      if (function.size() == 0) {
        return overwritten; // an empty function overwrites nothing
      }
      overwritten.add(old);
      if (old.address() == address) {
        break; // it is replaced, and nothing below it reached this far
      }
      byAddress.remove(old.address());
    }
    byAddress.put(address, new Placed(address, function));
    return overwritten;
  }

  /** The function that starts at {@code address}. */
  public @Nullable JitFunction startingAt(long address) {
    Placed placed = byAddress.get(address);
    return placed == null ? null : placed.function();
  }

  /** In the order of their addresses. */
  public List<Placed> all() {
    return byAddress.values();
  }

  private void remove(long address, JitFunction function) {
    if (startingAt(address) == function) {
      byAddress.remove(address);
    }
  }

  private static boolean reaches(Placed placed, long address) {
    return Long.compareUnsigned(placed.address(), address) >= 0
        || Long.compareUnsigned(address - placed.address(), placed.function().size()) < 0;
  }
}
