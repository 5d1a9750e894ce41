package dev.footfall.profiles;

import static java.util.Objects.requireNonNull;

import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.Sampler;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.events.SamplingOptions;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.capture.process.Scope;
import dev.footfall.internal.capture.storage.StorageOptions;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.facade.Foreground;
import dev.footfall.internal.facade.RecordingLimits;
import dev.footfall.internal.linux.Host;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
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
 * dev.footfall.FootfallException} if the target is missing or the kernel refuses. The file {@code
 * -} is standard output, which gets perf's pipe format; a command then writes its own output to
 * standard error.
 */
public final class ProfileRecorder {
  /** The default of {@link #slowdown}, in percent. */
  public static final double DEFAULT_SLOWDOWN = 100 * SamplingOptions.DEFAULT_SLOWDOWN;

  /** The default of {@link #compressionLevel}. */
  public static final int DEFAULT_COMPRESSION_LEVEL = StorageOptions.DEFAULT.compressionLevel();

  private final List<String> events = new ArrayList<>();
  private long frequency = SamplingOptions.USUAL_RATE;
  private double slowdown = SamplingOptions.DEFAULT_SLOWDOWN;
  private long period;
  private @Nullable CallGraph callGraph;
  private RecordingLimits limits = RecordingLimits.NONE;
  private StorageOptions storage = StorageOptions.DEFAULT;
  private String subcommand = "record";
  private boolean wall;
  private boolean branches;
  private boolean allocations;
  private boolean debugNonSafepoints;
  private boolean runtimeOptions = true;

  /**
   * A recorder of CPU time at 999 Hz. It unwinds each stack while it records: {@link
   * CallGraphMethod#AUTO}.
   */
  public ProfileRecorder() {}

  /** Samples an event as perf spells it, such as {@code page-faults}. May be repeated. */
  public ProfileRecorder event(String name) {
    events.add(requireNonNull(name));
    return this;
  }

  /**
   * Whether every thread's whole life is recorded too, on a CPU and off it, as the event {@code
   * wall}. The default is false. It does not go with {@link #branches}, {@link
   * CallGraphMethod#DWARF} or {@link CallGraphMethod#LBR}.
   */
  public ProfileRecorder wall(boolean enabled) {
    wall = enabled;
    return this;
  }

  /**
   * Whether Java allocations are sampled too, as the event {@code alloc}: by class and stack, in
   * bytes. The default is false. Where they cannot be, a warning says why, and the other events are
   * recorded. It does not go with {@link #branches}, {@link CallGraphMethod#DWARF} or {@link
   * CallGraphMethod#LBR}.
   */
  public ProfileRecorder alloc(boolean enabled) {
    allocations = enabled;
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
   * As {@link #callGraph(CallGraphMethod)}, spelt as {@code --call-graph} takes it, such as {@code
   * dwarf,16384}. Any other text is an {@link IllegalArgumentException}.
   */
  public ProfileRecorder callGraph(String method) {
    callGraph = CallGraph.parse(method);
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
   * default is 1, which alone is exceeded in the first seconds, for the sake of short runs. A
   * frequency or a period overrides it.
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
    limits = limits.withDuration(limit);
    return this;
  }

  /**
   * Gives each CPU a ring buffer of this many pages, from 1 to 16,384, rounded up to a power of
   * two. By default the rate of data decides.
   */
  public ProfileRecorder mmapPages(int pages) {
    limits = limits.withRingPages(pages);
    return this;
  }

  /**
   * Compresses the recording at this level of zstd's, from 1 to 22, or with 0 not at all. The
   * default is {@link #DEFAULT_COMPRESSION_LEVEL}.
   */
  public ProfileRecorder compressionLevel(int level) {
    Arguments.within("the level of compression", level, 0, StorageOptions.HIGHEST_LEVEL);
    storage = storage.withCompressionLevel(level);
    return this;
  }

  /**
   * Begins a new file each time that this long has passed. Each finished one, the last too, is
   * renamed {@code FILE.TIMESTAMP}, and can be read alone or together with the others.
   */
  public ProfileRecorder switchOutput(Duration interval) {
    if (!interval.isPositive()) {
      throw new IllegalArgumentException("the interval must be positive, not " + interval);
    }
    storage = storage.withSwitch(interval, 0);
    return this;
  }

  /** As {@link #switchOutput(Duration)}, but each time that a file has grown to this many bytes. */
  public ProfileRecorder switchOutputAtSize(long bytes) {
    storage = storage.withSwitch(null, Arguments.positive("the size", bytes));
    return this;
  }

  /**
   * Keeps only this many of the files that one recording has finished, and removes its older ones.
   * By default all are kept.
   */
  public ProfileRecorder switchMaxFiles(int count) {
    Arguments.positive("the number of files", count);
    storage = storage.withMostFiles(count);
    return this;
  }

  /**
   * Names the subcommand in the command line that the recording keeps. The default is {@code
   * record}.
   */
  public ProfileRecorder recordedBy(String name) {
    subcommand = requireNonNull(name);
    return this;
  }

  /**
   * Whether a JVM that {@link #launch} starts gets the options that improve its profile. The
   * default is true.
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
    Run run = new Run(Destination.ofCommand(file, subcommand, words), words);
    return run.inBackground(run.launch(words, Caller.ofLibrary()));
  }

  /** Starts to record a running process. */
  public RecordingSession attach(long pid, Path file) {
    return attach(new long[] {pid}, file);
  }

  /** Starts to record several running processes, until the last has ended. */
  public RecordingSession attach(long[] pids, Path file) {
    List<Integer> ids = Arguments.ids(pids);
    Run run = ofProcesses(ids, file);
    return run.inBackground(run.sampler.attach(ids));
  }

  /** Starts to record this JVM. */
  public RecordingSession attachSelf(Path file) {
    return attach(Host.processId(), file);
  }

  /**
   * Records a command on this thread, and returns when it has ended.
   *
   * <p>It is for a program that, like the {@code footfall} command, stands in for the command. That
   * inherits this process's open files too. Ctrl-C, SIGTERM and SIGHUP reach it once, and end the
   * recording instead of this JVM. When the duration is over, it gets SIGTERM.
   */
  public RecordingResult run(List<String> command, Path file) {
    List<String> words = Arguments.some("command", command);
    Run run = new Run(Destination.ofCommand(file, subcommand, words), words);
    return run.inForeground(caller -> run.launch(words, caller));
  }

  /**
   * Records a running process on this thread, until it ends, the duration is over, or this process
   * gets Ctrl-C, SIGTERM or SIGHUP.
   */
  public RecordingResult run(long pid, Path file) {
    return run(new long[] {pid}, file);
  }

  /** As {@link #run(long, Path)}, for several processes, until the last has ended. */
  public RecordingResult run(long[] pids, Path file) {
    List<Integer> ids = Arguments.ids(pids);
    Run run = ofProcesses(ids, file);
    return run.inForeground(_ -> run.sampler.attach(ids));
  }

  /**
   * Starts to record every process of the machine, until the session is stopped or the duration is
   * over. It needs root, and does not go with {@link #wall}, {@link #alloc} or emulated {@link
   * #branches}. The default is 99 samples a second on each CPU. The session's process is this one.
   */
  public RecordingSession attachMachine(Path file) {
    return attachScope(List.of(), file);
  }

  /**
   * As {@link #attachMachine}, for some cgroups and all below them.
   *
   * @param cgroups paths as in {@code /proc/PID/cgroup}, or directories
   */
  public RecordingSession attachCgroups(List<String> cgroups, Path file) {
    return attachScope(Arguments.some("cgroup", cgroups), file);
  }

  /**
   * Records as {@link #attachMachine} does, but on this thread: while a command runs as in {@link
   * #run(List, Path)}, or if that is empty, until the duration is over or a signal comes. This
   * process's own code is shown as one function, {@code footfall}.
   */
  public RecordingResult runMachine(List<String> command, Path file) {
    return runScope(List.of(), List.copyOf(command), file);
  }

  /**
   * As {@link #runMachine}, for some cgroups and all below them. The command is not put in them.
   */
  public RecordingResult runCgroups(List<String> cgroups, List<String> command, Path file) {
    return runScope(Arguments.some("cgroup", cgroups), List.copyOf(command), file);
  }

  private RecordingSession attachScope(List<String> cgroups, Path file) {
    Run run = ofScope(cgroups, List.of(), file, false);
    return run.inBackground(run.sampler.startWithoutCommand());
  }

  private RecordingResult runScope(List<String> cgroups, List<String> command, Path file) {
    Run run = ofScope(cgroups, command, file, true);
    return run.inForeground(caller ->
        command.isEmpty() ? run.sampler.startWithoutCommand() : run.launch(command, caller));
  }

  /** No cgroups stand for the whole machine. */
  private Run ofScope(List<String> cgroups, List<String> command, Path file, boolean ownsProcess) {
    String names = String.join(",", cgroups);
    List<String> flags = cgroups.isEmpty() ? List.of("-a") : List.of("-G", names);
    String title = cgroups.isEmpty() ? "all processes" : "cgroup " + names;
    Run run = new Run(Destination.ofScope(file, subcommand, flags, command), List.of(title));
    run.sampler.widenTo(
        cgroups.isEmpty() ? Scope.ofMachine(ownsProcess) : Scope.ofCgroups(cgroups, ownsProcess));
    return run;
  }

  private Run ofProcesses(List<Integer> ids, Path file) {
    Destination destination = Destination.ofProcesses(file, subcommand, ids);
    String kind = ids.size() == 1 ? "process " : "processes ";
    return new Run(destination, List.of(kind + destination.commandLine().getLast()));
  }

  /** One recording, with the options as they are now. */
  private final class Run {
    private final CallContext context = new CallContext(false);
    private final Destination destination;
    private final List<String> target;
    private final Sampler sampler;

    Run(Destination unlimited, List<String> target) {
      this.target = target;
      destination = limits.applyTo(unlimited).with(storage);
      SamplingOptions options =
          new SamplingOptions(
              List.copyOf(events),
              frequency,
              period,
              callGraph,
              branches,
              slowdown,
              runtimeOptions);
      sampler = new Sampler(options, debugNonSafepoints, destination, context.diagnostics());
      if (wall) {
        sampler.addWall();
      }
      if (allocations) {
        sampler.addAllocations(context::notice);
      }
    }

    Recorder launch(List<String> command, Caller caller) {
      return sampler.launch(command, destination.isStream() ? caller.withOutputToError() : caller);
    }

    RecordingSession inBackground(Recorder recorder) {
      return new RecordingSession(recorder, () -> result(Foreground.Result.of(recorder.run())));
    }

    RecordingResult inForeground(Function<Caller, Recorder> start) {
      return result(Foreground.run(destination, start, Recorder::run, context));
    }

    private RecordingResult result(Foreground.Result end) {
      return new RecordingResult(destination.file(), target, end, context);
    }
  }
}
