package dev.footfall.probes;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.probe.plan.Probe;
import dev.footfall.internal.probe.plan.ProbedInstruction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One instruction of a probe. Immutable. */
public final class ProbeSite {
  private final String probe;
  private final String function;
  private final long address;
  private final long fileOffset;

  ProbeSite(Probe probe, ProbedInstruction site) {
    this.probe = probe.name();
    function = site.function();
    address = site.address();
    fileOffset = site.fileOffset();
  }

  /** The probe's name. */
  public String probe() {
    return probe;
  }

  /** The demangled name of the function, or else a description of the place. */
  public String function() {
    return function;
  }

  /** The link-time address, as objdump shows it. */
  public long address() {
    return address;
  }

  /** Where the instruction lies in the binary. */
  public long fileOffset() {
    return fileOffset;
  }

  /** Whether {@code other} has the same probe's name and the same address. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ProbeSite site && probe.equals(site.probe) && address == site.address;
  }

  /** Agrees with {@link #equals}. */
  @Override
  public int hashCode() {
    return Objects.hash(probe, address);
  }

  /** Its probe, function and address, for people. */
  @Override
  public String toString() {
    return probe + " in " + function + " at " + Text.hex(address);
  }
}
