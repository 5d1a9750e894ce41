package dev.footfall.internal.isa;

/** Goes once {@code HotListings} names the exported enum itself. */
public final class Syntax {
  public static final dev.footfall.inspect.Syntax INTEL = dev.footfall.inspect.Syntax.INTEL;

  private Syntax() {}
}
