package dev.footfall.internal.capture.events;

import dev.footfall.FootfallException;
import dev.footfall.RecordingForbiddenException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Capability;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.EventNames;
import dev.footfall.internal.perfdata.SampleField;
import java.util.ArrayList;
import java.util.List;

/** Turns a user's options into events that this kernel has agreed to open for this user. */
public final class Events {
  private static final long USER_ONLY =
      EventAttr.EXCLUDE_KERNEL
          | AttrBuilder.EXCLUDE_HYPERVISOR
          | AttrBuilder.EXCLUDE_CALLCHAIN_KERNEL;
  private static final int HIGHEST_USABLE_PARANOIA = 2;
  private static final int HIGHEST_PRECISION = 3;

  private final SamplingOptions options;
  private final CallGraph callGraph;
  private final boolean maySeeKernel;
  private final long frequency;

  private Events(SamplingOptions options, CallGraph callGraph, Diagnostics diagnostics) {
    this.options = options;
    this.callGraph = callGraph;
    maySeeKernel = accepts(software("dummy"));
    long limit = KernelFiles.setting("perf_event_max_sample_rate", Long.MAX_VALUE);
    frequency = Math.min(options.kernelFrequency(), limit);
    if (frequency < options.kernelFrequency() && options.period() == 0) {
      diagnostics.warn(
          "sampling at "
              + limit
              + " Hz, which is all that kernel.perf_event_max_sample_rate allows");
    }
  }

  /** Fails, with the cure, if an event is unknown or refused. */
  public static List<SampledEvent> choose(
      SamplingOptions options, CallGraph callGraph, Diagnostics diagnostics) {
    requirePermission();
    Events events = new Events(options, callGraph, diagnostics);
    List<SampledEvent> chosen = new ArrayList<>();
    for (String list : options.events()) {
      for (String name : EventSyntax.split(list)) {
        chosen.add(events.checked(events.shape(name)));
      }
    }
    if (chosen.isEmpty()) {
      // Only a clock can be made fair to short tasks, but branch stacks come with hardware events.
      SampledEvent clock = events.shape("cpu-clock");
      boolean needsPmu = clock.attr().toAttr().samples(SampleField.BRANCH_STACK);
      chosen.add(events.checked(needsPmu ? events.shape("cycles") : clock));
    }
    return chosen;
  }

  /** The CPU's clock, for a recording whose own events have none. */
  public static SampledEvent clockBeside(
      SamplingOptions options, CallGraph callGraph, Diagnostics diagnostics) {
    Events events = new Events(options.withoutPeriod(), callGraph, diagnostics);
    return events.checked(events.shape("cpu-clock"));
  }

  /** Unless it is given a rate, a tracepoint is sampled each time. */
  public static boolean hasTracepoint(SamplingOptions options) {
    return options.events().stream()
        .flatMap(list -> EventSyntax.split(list).stream())
        .anyMatch(name -> isTracepoint(EventSyntax.parse(name).attr()));
  }

  /** Whether its periods are nanoseconds on a CPU. */
  public static boolean isClock(SampledEvent event) {
    return TimeAccount.isClock(event.attr().toAttr());
  }

  /** An event that takes no samples, and that anyone who may record at all can open. */
  public static AttrBuilder dummy() {
    return software("dummy").flags(USER_ONLY);
  }

  static boolean isDummy(EventAttr attr) {
    return attr.type() == EventAttr.TYPE_SOFTWARE
        && attr.config() == EventNames.SOFTWARE.indexOf("dummy");
  }

  /** Whether this user may sample branch stacks with this machine's hardware. */
  public static boolean hasBranchStacks() {
    AttrBuilder cycles = EventSyntax.parse("cycles").attr().frequency(1).flags(USER_ONLY);
    return accepts(cycles.branches(AttrBuilder.BRANCH_ANY | AttrBuilder.BRANCH_USER));
  }

  /** Throws a {@link RecordingForbiddenException} unless this process may record something. */
  public static void requirePermission() {
    SystemCallException refusal = Counter.refusal("here", dummy());
    if (refusal == null) {
      return;
    }
    long paranoia = KernelFiles.setting("perf_event_paranoid", Long.MIN_VALUE);
    String cure;
    if (paranoia == Long.MIN_VALUE) {
      cure = "this kernel has no perf events (CONFIG_PERF_EVENTS)";
    } else if (paranoia > HIGHEST_USABLE_PARANOIA) {
      cure =
          "kernel.perf_event_paranoid is "
              + paranoia
              + "; allow it with `sudo sysctl kernel.perf_event_paranoid=2`, or run as root"
              + " (at this level CAP_PERFMON may not be enough, so a container needs `--cap-add SYS_ADMIN`)";
    } else {
      cure =
          "kernel.perf_event_paranoid allows it, so a seccomp filter or a security module"
              + (" blocks perf_event_open; start a container with `--cap-add "
                  + Capability.forPerfEvents()
                  + "`");
    }
    throw new RecordingForbiddenException(refusal.getMessage() + "; " + cure);
  }

  public static boolean accepts(AttrBuilder attr) {
    return Counter.refusal("an event", attr) == null;
  }

  private static AttrBuilder software(String name) {
    return new AttrBuilder(EventAttr.TYPE_SOFTWARE, EventNames.SOFTWARE.indexOf(name));
  }

  private SampledEvent shape(String name) {
    EventSyntax.Parsed parsed = EventSyntax.parse(name);
    String modifiers = parsed.modifiers();
    AttrBuilder attr = parsed.attr();
    boolean isTracepoint = isTracepoint(attr);
    if (isTracepoint
        && options.period() == 0
        && options.frequency() == SamplingOptions.USUAL_RATE) {
      attr.period(1).samples(SampleField.PERIOD);
    } else if (options.period() == 0) {
      attr.frequency(frequency).samples(SampleField.PERIOD);
    } else {
      // With a period in each sample, a software event would be sampled every time.
      attr.period(options.period());
    }
    boolean user = modifiers.contains("u");
    boolean kernel = modifiers.contains("k");
    // Most tracepoints are in the kernel, where excluding it would silently leave nothing.
    boolean userOnly = !kernel && (user || (!maySeeKernel && !isTracepoint));
    attr.flags(userOnly ? USER_ONLY : kernel && !user ? EventAttr.EXCLUDE_USER : 0);
    callGraph.applyTo(attr);
    if (options.branches()) {
      attr.branches(AttrBuilder.BRANCH_ANY | AttrBuilder.BRANCH_USER);
    }
    attr.precision(precision(attr, modifiers));
    String separator = modifiers.isEmpty() && !name.endsWith("/") ? ":" : "";
    return new SampledEvent(userOnly && !user ? name + separator + "u" : name, attr);
  }

  private static boolean isTracepoint(AttrBuilder attr) {
    return attr.toAttr().type() == EventAttr.TYPE_TRACEPOINT;
  }

  private static int precision(AttrBuilder attr, String modifiers) {
    if (!modifiers.contains("P")) {
      return Math.min(HIGHEST_PRECISION, modifiers.length() - modifiers.replace("p", "").length());
    }
    int level = HIGHEST_PRECISION;
    while (level > 0 && !accepts(attr.copy().precision(level))) {
      level--;
    }
    return level;
  }

  private SampledEvent checked(SampledEvent event) {
    SystemCallException refusal = Counter.refusal(event.name(), event.attr());
    if (refusal == null) {
      return event;
    }
    String cure;
    if (Counter.isDenied(refusal)) {
      cure =
          ("it needs root, CAP_" + Capability.forPerfEvents())
              + " or `sudo sysctl kernel.perf_event_paranoid="
              + (isTracepoint(event.attr()) ? "-1`" : "1`");
    } else if (event.attr().toAttr().samples(SampleField.BRANCH_STACK)) {
      cure =
          "this machine has no branch stacks for it (LBR or BRBE; most virtual machines lack them)";
    } else if (refusal.is(Errno.EINVAL)) {
      cure = "it cannot be sampled with these options";
    } else {
      cure = "this machine cannot sample it (most virtual machines have no PMU); try -e cpu-clock";
    }
    throw new FootfallException(refusal.getMessage() + "; " + cure);
  }
}
