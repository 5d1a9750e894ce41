package dev.footfall.profiles;

import static java.util.Objects.requireNonNull;

import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.Sampler;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.events.SamplingOptions;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.linux.Host;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Samples a process, with all its threads and children, into a perf.data file. The options are
 * named as {@code footfall record}'s. It needs Linux, and native access for this library. Not
 * thread-safe.
 *
 * {@snippet :
 * Path file = Path.of("perf.data");
 * try (RecordingSession recording = new ProfileRecorder().attachSelf(file)) {
 *   work();
 * }
 * Profile.read(file).write(ProfileFormat.HTML, Path.of("profile.html"));
 * }
 *
 * <p>The methods that start a recording keep an existing file as {@code FILE.old}, and throw {@link
 * dev.footfall.FootfallException} if the target is missing or the kernel refuses.
 */
public final class ProfileRecorder {
  private final List<String> events = new ArrayList<>();
  private long frequency = SamplingOptions.USUAL_RATE;
  private double slowdown = SamplingOptions.DEFAULT_SLOWDOWN;
  private long period;
  private @Nullable CallGraph callGraph;
  private @Nullable Duration duration;
  private boolean branches;
  private boolean debugNonSafepoints;
  private boolean runtimeOptions = true;

  /**
   * A recorder of cycles, or else of CPU time, at 999 Hz. It copies stacks for a JVM, node and
   * CPython, and follows frame pointers in other programs.
   */
  public ProfileRecorder() {}

  /** Samples an event as perf spells it, such as {@code page-faults}. May be repeated. */
  public ProfileRecorder event(String name) {
    events.add(requireNonNull(name));
    return this;
  }

  /** Takes this many samples a second on each running thread. */
  public ProfileRecorder frequency(int hertz) {
    frequency = Arguments.positive("the frequency", hertz);
    period = 0;
    return this;
  }

  /** Takes a sample each time that this many events have happened, instead of at a frequency. */
  public ProfileRecorder period(long events) {
    period = Arguments.positive("the period", events);
    return this;
  }

  /** Records callers in this way, instead of choosing one by the target. */
  public ProfileRecorder callGraph(CallGraphMethod method) {
    callGraph = new CallGraph(requireNonNull(method), 0);
    return this;
  }

  /**
   * Chooses {@link CallGraphMethod#DWARF}, and copies at most this much of the stack, from 1 to
   * 65,528 bytes. By default the copy is as large as the kernel's limits allow.
   */
  public ProfileRecorder stackBytes(int bytes) {
    callGraph = CallGraph.copying(bytes);
    return this;
  }

  /**
   * Whether each sample has a run of taken branches. The default is false. On x86-64 without branch
   * hardware they are emulated, which needs ptrace and a target that is neither this JVM nor a
   * {@link Process} of its own.
   */
  public ProfileRecorder branches(boolean enabled) {
    branches = enabled;
    return this;
  }

  /**
   * By how much emulating branches may slow the target, above 0 and at most 100 percent. The
   * default is 5. A frequency or a period overrides it.
   */
  public ProfileRecorder slowdown(double percent) {
    if (!(percent > 0 && percent <= 100)) {
      throw new IllegalArgumentException(
          "the slow-down must be above 0 and at most 100 percent, not " + percent);
    }
    slowdown = percent / 100;
    return this;
  }

  /** Ends the recording after this time. The target runs on. */
  public ProfileRecorder duration(Duration limit) {
    if (!limit.isPositive()) {
      throw new IllegalArgumentException("the duration must be positive, not " + limit);
    }
    duration = limit;
    return this;
  }

  /**
   * Whether a JVM, node or CPython that {@link #launch} starts gets the options that improve its
   * profile. The default is true.
   */
  public ProfileRecorder runtimeOptions(boolean enabled) {
    runtimeOptions = enabled;
    return this;
  }

  /**
   * Whether a running JVM is changed, while it is recorded, so that code which it compiles tells
   * its inlining everywhere, and not only at calls. The default is false.
   */
  public ProfileRecorder debugNonSafepoints(boolean enabled) {
    debugNonSafepoints = enabled;
    return this;
  }

  /**
   * Starts a command, and records it from its first instruction. It shares this process's
   * environment, working directory and standard streams.
   */
  public RecordingSession launch(List<String> command, Path file) {
    List<String> words = Arguments.some("command", command);
    Diagnostics diagnostics = new Diagnostics();
    Sampler sampler = sampler(Destination.ofCommand(file, "record", words), diagnostics);
    return new RecordingSession(sampler.launch(words, Caller.ofLibrary()), diagnostics);
  }

  /** Starts to record a running process. */
  public RecordingSession attach(long pid, Path file) {
    Diagnostics diagnostics = new Diagnostics();
    Sampler sampler = sampler(Destination.ofProcess(file, "record", pid), diagnostics);
    return new RecordingSession(sampler.attach(Arguments.id(pid)), diagnostics);
  }

  /** Starts to record this JVM. */
  public RecordingSession attachSelf(Path file) {
    return attach(Host.processId(), file);
  }

  private Sampler sampler(Destination destination, Diagnostics diagnostics) {
    Sampler sampler =
        new Sampler(
            new SamplingOptions(
                List.copyOf(events),
                frequency,
                period,
                callGraph,
                branches,
                slowdown,
                runtimeOptions),
            destination.with(duration, 0),
            diagnostics);
    if (debugNonSafepoints) {
      sampler.setDebugNonSafepoints();
    }
    return sampler;
  }
}
