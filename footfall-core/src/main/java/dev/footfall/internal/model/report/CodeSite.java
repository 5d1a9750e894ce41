package dev.footfall.internal.model.report;

import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.StackProfile;
import java.util.Objects;

/**
 * What a profile's location and a listing's instruction have in common.
 *
 * @param function the symbol and line of generated code, whose offsets start anew in each function
 */
public record CodeSite(String path, long offset, String function) {
  public static CodeSite of(Location location) {
    Frame outermost = location.frames().getLast();
    String function =
        location.file().kind() == CodeKind.JIT
            ? Objects.requireNonNullElse(outermost.symbol(), "") + ":" + outermost.line()
            : "";
    return new CodeSite(location.file().path(), location.offset(), function);
  }

  /** The location that a stack ran last: its leaf, or what lies under a wait or a class. */
  public static int lastRunIn(StackProfile profile, int stack) {
    int leaf = profile.location(stack, 0);
    boolean isCode =
        !profile.locations().get(leaf).frames().getFirst().language().equals(Frame.NO_CODE);
    return isCode || profile.depth(stack) == 1 ? leaf : profile.location(stack, 1);
  }

  // Written out, because the generated methods are slow until they are compiled.
  @Override
  public boolean equals(Object other) {
    return other instanceof CodeSite that
        && that.offset == offset
        && that.function.equals(function)
        && that.path.equals(path);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * path.hashCode() + Long.hashCode(offset)) + function.hashCode();
  }
}
