package dev.footfall.cli;

import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that {@code record} and {@code profile} share. */
final class SamplingFlags {
  @Parameters(
      paramLabel = "COMMAND",
      description = "The program to run and its arguments, after --.")
  List<String> command = new ArrayList<>();

  @Mixin TargetFlags target = new TargetFlags();

  @Option(
      names = {"-a", "--all-cpus"},
      description = "Record every process of the machine. A command only says for how long.")
  boolean machine;

  @Option(
      names = {"-G", "--cgroup"},
      split = ",",
      paramLabel = "CGROUP",
      description = "Record every process of these cgroups, and of those below them.")
  List<String> cgroups = new ArrayList<>();

  @Option(
      names = {"-e", "--event"},
      paramLabel = "EVENT",
      description = "What to sample (default: cpu-clock, or cycles with branch stacks).")
  List<String> events = new ArrayList<>();

  @Option(
      names = "--wall",
      description = "Also record the time that threads spend off the CPU, as the event wall.")
  boolean wall;

  @Option(
      names = "--alloc",
      description = "Also sample Java allocations, by class and stack, as the event alloc.")
  boolean allocations;

  @Mixin RateFlags rate = new RateFlags();

  @Option(
      names = {"-c", "--count"},
      paramLabel = "N",
      description = "Sample every Nth event instead.")
  @Nullable Long period;

  @Option(
      names = "--call-graph",
      paramLabel = "METHOD",
      description = "How callers are found: auto (default), fp, dwarf[,BYTES], lbr or none.")
  @Nullable String callGraph;

  @Option(names = "-g", description = "The same as --call-graph fp.")
  boolean framePointers;

  @Option(
      names = {"-b", "--branches", "--branch-any"},
      description = "Record taken branches for 'footfall pgo', by emulation where hardware lacks.")
  boolean branches;

  @Option(
      names = "--no-runtime-options",
      description = "Add no options to java or node to improve their profiles.")
  boolean leaveRuntimeAlone;

  @Option(
      names = "--debug-non-safepoints",
      description =
          "Change a running JVM so that it records inlining everywhere, not only at calls.")
  boolean debugNonSafepoints;

  @Option(
      names = {"-z", "--compression-level"},
      arity = "0..1",
      preprocessor = BareLevel.class,
      paramLabel = "N",
      description = "Compress the recording at zstd's level N, or with 0 not at all (default: 3).")
  @Nullable Integer compressionLevel;

  /** As in perf, {@code -z} alone means level 1, and the command may follow it. */
  static final class BareLevel implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      if (!"=".equals(info.get("separator"))
          && (words.isEmpty() || !words.peek().matches("-?[0-9]+"))) {
        words.push("1");
      }
      return false;
    }
  }

  /** Adds these options to a recorder's own, and records the command or the process. */
  RecordingResult record(ProfileRecorder recorder, Path file, Subcommand owner) {
    if (!machine && cgroups.isEmpty()) {
      target.check(command);
    } else if (target.pids.isEmpty()) {
      target.checkRingPages();
    } else {
      throw new UsageException("-p cannot go with -a or -G");
    }
    target.applyTo(recorder::duration, recorder::mmapPages);
    owner.warnUnless(branches, "without --branches", "--slowdown");
    owner.warnUnless(period == null, "with --count", "--freq");
    if (period != null && period < 1) {
      throw new UsageException("-c must be at least 1");
    }
    String method = callGraph == null && framePointers ? "fp" : callGraph;
    if (method != null) {
      UsageException.about("--call-graph", () -> recorder.callGraph(method));
    }
    Integer level = compressionLevel;
    if (level != null) {
      UsageException.about("--compression-level", () -> recorder.compressionLevel(level));
    }
    events.forEach(recorder::event);
    rate.applyTo(recorder)
        .wall(wall)
        .alloc(allocations)
        .branches(branches)
        .runtimeOptions(!leaveRuntimeAlone)
        .debugNonSafepoints(debugNonSafepoints);
    if (period != null) {
      recorder.period(period);
    }
    if (!cgroups.isEmpty()) {
      return recorder.runCgroups(cgroups, command, file); // as in perf, -a adds nothing to -G
    } else if (machine) {
      return recorder.runMachine(command, file);
    }
    return target.pids.isEmpty()
        ? recorder.run(command, file)
        : recorder.run(target.processes(), file);
  }
}
