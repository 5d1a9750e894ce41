package dev.footfall.profiles;

import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.Sampler;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.events.SamplingOptions;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.diagnostics.Diagnostics;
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
 * try (ActiveRecording recording = new ProfileRecorder().recordSelf(file)) {
 *   work();
 * }
 * Profile profile = Profile.read(file);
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
  private boolean runtimeOptions = true;

  /**
   * A recorder of cycles, or else of CPU time, at 999 Hz. It copies stacks for a JVM, node and
   * CPython, and follows frame pointers in other programs.
   */
  public ProfileRecorder() {}

  /** Samples an event as perf spells it, such as {@code page-faults}. May be repeated. */
  public ProfileRecorder event(String name) {
    events.add(name);
    return this;
  }

  /** Takes this many samples a second on each running thread. */
  public ProfileRecorder frequency(int hertz) {
    frequency = requirePositive("the frequency", hertz);
    period = 0;
    return this;
  }

  /** Takes a sample each time that this many events have happened, instead of at a frequency. */
  public ProfileRecorder period(long events) {
    period = requirePositive("the period", events);
    return this;
  }

  /** Finds callers through frame pointers, which is cheapest where all code keeps them. */
  public ProfileRecorder followFramePointers() {
    callGraph = CallGraph.FRAME_POINTERS;
    return this;
  }

  /** Finds callers in a copy of the stack, which is as large as the kernel's limits allow. */
  public ProfileRecorder copyStacks() {
    callGraph = CallGraph.WHOLE_STACKS;
    return this;
  }

  /** Finds callers in a copy of at most this much of the stack, from 1 to 65,528 bytes. */
  public ProfileRecorder copyStacks(int bytes) {
    callGraph = CallGraph.copying(bytes);
    return this;
  }

  /** Records no callers. */
  public ProfileRecorder withoutCallers() {
    callGraph = CallGraph.NONE;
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
   * The share by which emulating branches may slow the target, above 0 and at most 1. The default
   * is 0.05. A frequency or a period overrides it.
   */
  public ProfileRecorder slowdown(double share) {
    if (!(share > 0 && share <= 1)) {
      throw new IllegalArgumentException(
          "the slow-down must be above 0 and at most 1, not " + share);
    }
    slowdown = share;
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
   * Whether a JVM, node or CPython that {@link #recordCommand} starts gets the options that improve
   * its profile. The default is true.
   */
  public ProfileRecorder runtimeOptions(boolean enabled) {
    runtimeOptions = enabled;
    return this;
  }

  /**
   * Starts a command, and records it from its first instruction. It shares this process's
   * environment, working directory and standard streams.
   */
  public ActiveRecording recordCommand(List<String> command, Path file) {
    if (command.isEmpty()) {
      throw new IllegalArgumentException("no command was given");
    }
    Diagnostics diagnostics = new Diagnostics();
    Sampler sampler = sampler(file, command, diagnostics);
    return new ActiveRecording(sampler.launch(command, Caller.ofLibrary()), diagnostics);
  }

  /** Starts to record a running process. */
  public ActiveRecording recordProcess(int pid, Path file) {
    Diagnostics diagnostics = new Diagnostics();
    Sampler sampler = sampler(file, List.of("-p", Integer.toString(pid)), diagnostics);
    return new ActiveRecording(sampler.attach(pid), diagnostics);
  }

  /** Starts to record this JVM. */
  public ActiveRecording recordSelf(Path file) {
    return recordProcess(Host.processId(), file);
  }

  private Sampler sampler(Path file, List<String> target, Diagnostics diagnostics) {
    List<String> commandLine = new ArrayList<>(List.of("footfall", "record"));
    commandLine.addAll(target);
    return new Sampler(
        new SamplingOptions(
            events, frequency, period, callGraph, branches, slowdown, runtimeOptions),
        new Destination(file, commandLine, duration, 0),
        diagnostics);
  }

  private static long requirePositive(String what, long value) {
    if (value < 1) {
      throw new IllegalArgumentException(what + " must be at least 1, not " + value);
    }
    return value;
  }
}
