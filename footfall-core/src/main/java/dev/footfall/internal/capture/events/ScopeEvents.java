package dev.footfall.internal.capture.events;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.process.Scope;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.CgroupTree;
import dev.footfall.internal.linux.Cpus;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.perfdata.SampleField;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Opens events on everything that runs in a {@link Scope}. */
public final class ScopeEvents {
  /** For each CPU. One thread unwinds the samples of them all. */
  public static final int USUAL_FREQUENCY = 99;

  private static final int LEAST_RING = 4 << 20;

  private ScopeEvents() {}

  /** A machine that is worth recording is busy, and may keep the rings' reader waiting. */
  public static int ringSizeFor(List<SampledEvent> events) {
    return Math.max(RingSizes.fitting(events), Math.min(LEAST_RING, RingSizes.largest()));
  }

  /**
   * Warns if the samples could not tell the cgroups apart. Perf events see none but the root until
   * some controller has been enabled there, as systemd and container runtimes do.
   */
  public static void tellOfUnseenCgroups(CgroupTree tree, Diagnostics diagnostics) {
    Path first = CgroupTree.subtree(tree.mountPoint()).stream().skip(1).findFirst().orElse(null);
    if (first != null && isUnseen(first)) {
      diagnostics.warn("every sample has the cgroup /: " + whyUnseen(tree));
    }
  }

  private static boolean isUnseen(Path directory) {
    int cpu = Cpus.online().getFirst();
    try (Descriptor cgroup = Descriptor.open(directory, Descriptor.O_RDONLY);
        Descriptor _ =
            Descriptor.openCgroupEvent("a cgroup", Events.dummy().toArray(), cgroup, cpu)) {
      return false;
    } catch (SystemCallException e) {
      return e.is(Errno.ENOENT) && Files.isDirectory(directory);
    }
  }

  private static String whyUnseen(CgroupTree tree) {
    return "the kernel shows cgroups to perf events only once a controller has been enabled;"
        + (" run `echo +pids | sudo tee " + tree.mountPoint() + "/cgroup.subtree_control`");
  }

  /** Fails, with the cure, unless this user may record other users' processes. */
  public static void requirePermission() {
    try {
      byte[] attr = Events.dummy().toArray();
      int cpu = Cpus.online().getFirst();
      Counter.open("other users' processes", attr, Counter.ANY_THREAD, cpu).descriptor().close();
    } catch (SystemCallException e) {
      if (!Counter.isDenied(e)) {
        throw e;
      }
      throw new FootfallException(
          (e.getMessage() + "; -a and -G need root, so run footfall with sudo, or in a container")
              + " with `--privileged --pid=host`. Without root, `sudo sysctl"
              + " kernel.perf_event_paranoid=0` allows them, but names only your own processes");
    }
  }

  /** Adds each sample's CPU and cgroup to the events. The caller closes the counters. */
  public static Counters open(
      Scope scope, List<SampledEvent> events, int ringSize, Diagnostics diagnostics) {
    for (Path cgroup : scope.cgroups()) {
      if (isUnseen(cgroup)) {
        throw new FootfallException(
            cgroup + ": " + whyUnseen(Objects.requireNonNull(scope.tree())));
      }
    }
    boolean hasCgroups = KernelFeature.CGROUPS.isPresent();
    if (!hasCgroups) {
      diagnostics.warn(
          "samples have no cgroups, which takes Linux 5.7 or later with CONFIG_CGROUP_PERF");
    }
    for (SampledEvent event : events) {
      event.attr().samples(SampleField.CPU | (hasCgroups ? SampleField.CGROUP : 0));
    }
    RingSizes.Choice sizes = new RingSizes.Choice(ringSize, RingSizes.forTracking(ringSize));
    return Counters.open(
        events, EventSet.Kind.SCOPE, sizes, (counters, cpus) -> counters.cover(scope, cpus));
  }
}
