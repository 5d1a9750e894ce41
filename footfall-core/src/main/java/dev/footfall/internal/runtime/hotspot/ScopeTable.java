package dev.footfall.internal.runtime.hotspot;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What the compiler recorded about the places in one compiled method. An entry describes the code
 * that <em>ends</em> at its offset, so a call's entry has the offset of its return address.
 */
public final class ScopeTable {
  public static final ScopeTable EMPTY = new ScopeTable(new int[0], new InlineScope[0], false);

  private final int[] ends;
  private final InlineScope[] scopes;
  private final boolean onlySafepoints;

  /** Takes over both arrays. {@code ends} is ascending. For unwinding, {@code scopes} is empty. */
  public ScopeTable(int[] ends, InlineScope[] scopes, boolean onlySafepoints) {
    this.ends = ends;
    this.scopes = scopes;
    this.onlySafepoints = onlySafepoints;
  }

  /** Whether the code between calls and safepoints has no entries, and so counts as the next. */
  public boolean hasOnlySafepoints() {
    return onlySafepoints;
  }

  public int size() {
    return ends.length;
  }

  public int end(int index) {
    return ends[index];
  }

  public InlineScope scope(int index) {
    return scopes[index];
  }

  public boolean hasEntryAt(int offset) {
    return Arrays.binarySearch(ends, offset) >= 0;
  }

  /** The scope of the instruction that covers {@code offset}; null after the last entry. */
  public @Nullable InlineScope covering(int offset) {
    int index = indexCovering(offset);
    return index < scopes.length ? scopes[index] : null;
  }

  /** The entry of the instruction that covers {@code offset}; {@link #size} after the last. */
  public int indexCovering(int offset) {
    int found = Arrays.binarySearch(ends, offset);
    return found >= 0 ? found + 1 : -found - 1;
  }
}
