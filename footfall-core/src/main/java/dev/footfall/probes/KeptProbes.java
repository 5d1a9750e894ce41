package dev.footfall.probes;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.probe.Groups;
import dev.footfall.internal.probe.Tracefs;
import java.util.List;

/** The probes that footfall has defined in the kernel, such as by {@link ProbeSet#define}. */
public final class KeptProbes implements AutoCloseable {
  private final CallContext context = new CallContext(false);
  private final Tracefs tracefs;

  private KeptProbes(Tracefs tracefs) {
    this.tracefs = tracefs;
  }

  /**
   * Opens the kernel's list, and first removes the probes of sessions that were killed.
   *
   * @throws FootfallException without privilege
   */
  public static KeptProbes open() {
    KeptProbes probes = new KeptProbes(Tracefs.open());
    try {
      Groups.removeOrphans(probes.tracefs, probes.context.diagnostics());
      return probes;
    } catch (RuntimeException e) {
      probes.close();
      throw e;
    }
  }

  /** Their definitions, one line each. */
  public List<String> list() {
    return List.copyOf(Groups.list(tracefs));
  }

  /** Removes the kept probes that a name or a glob stands for, and returns their names. */
  public List<String> remove(String pattern) {
    List<String> names = List.copyOf(Groups.removeKept(tracefs, requireNonNull(pattern)));
    names.forEach(name -> context.diagnostics().note("removed " + name));
    return names;
  }

  /** What was removed or could not be, one line each. */
  public List<String> warnings() {
    return context.warnings();
  }

  /** Lets go of the kernel's list. The probes stay. */
  @Override
  public void close() {
    tracefs.close();
  }
}
