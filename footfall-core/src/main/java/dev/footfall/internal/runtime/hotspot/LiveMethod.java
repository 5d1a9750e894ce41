package dev.footfall.internal.runtime.hotspot;

/** A method as it was read from a running JVM. */
public record LiveMethod(Bytecodes code, Lifetime lifetime) {
  // Written out, because the generated methods cost tens of milliseconds on first use.
  @Override
  public boolean equals(Object other) {
    return other instanceof LiveMethod that && that.code.equals(code);
  }

  @Override
  public int hashCode() {
    return code.hashCode();
  }
}
