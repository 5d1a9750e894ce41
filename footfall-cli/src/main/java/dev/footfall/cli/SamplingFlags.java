package dev.footfall.cli;

import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** The options that {@code record} and {@code profile} share. */
final class SamplingFlags extends FlagGroup {
  final List<String> command =
      operands(String.class, "COMMAND", "The program to run and its arguments, after --.");

  final TargetFlags target = include(new TargetFlags());

  final Flag<Boolean> machine =
      option("-a", "--all-cpus")
          .help("Record every process of the machine, at -F 99. A command only says for how long.")
          .asSwitch();

  final List<String> cgroups =
      option("-G", "--cgroup")
          .label("CGROUP")
          .splitAtCommas()
          .help("Record every process of these cgroups, and of those below them, at -F 99.")
          .list(String.class);

  final List<String> events =
      option("-e", "--event")
          .label("EVENT")
          .help("What to sample (default: cpu-clock, or cycles with branch stacks).")
          .list(String.class);

  final Flag<Boolean> wall =
      option("--wall")
          .help(
              "Also record the time that threads spend off the CPU, as the event wall. Lowers -F to 199.")
          .asSwitch();

  final Flag<Boolean> allocations =
      option("--alloc")
          .help(
              "Also sample Java allocations, by class and stack, as the event alloc. Lowers -F to 199.")
          .asSwitch();

  final RateFlags rate = include(new RateFlags());

  final Flag<@Nullable Long> period =
      option("-c", "--count").label("N").help("Sample every Nth event instead.").value(Long.class);

  final Flag<@Nullable String> callGraph =
      option("--call-graph")
          .label("METHOD")
          .help("How callers are found: auto (default), fp, dwarf[,BYTES], lbr or none.")
          .value(String.class);

  final Flag<Boolean> framePointers = option("-g").help("The same as --call-graph fp.").asSwitch();

  final Flag<Boolean> branches =
      option("-b", "--branches", "--branch-any")
          .help("Record taken branches for 'footfall pgo', by emulation if need be.")
          .asSwitch();

  final Flag<Boolean> leaveRuntimeAlone =
      option("--no-runtime-options")
          .help("Do not give a JVM the options that make its inlined frames exact.")
          .asSwitch();

  final Flag<Boolean> debugNonSafepoints =
      option("--debug-non-safepoints")
          .help("Change a running JVM so that it records inlining everywhere, not only at calls.")
          .asSwitch();

  final Flag<@Nullable Integer> compressionLevel =
      option("-z", "--compression-level")
          .label("N")
          .arity("0..1")
          .preprocessor(SamplingFlags::supplyBareLevel)
          .help("Compress the recording at zstd's level N, or with 0 not at all (default: 3).")
          .value(Integer.class);

  /** As in perf, {@code -z} alone means level 1, and the command may follow it. */
  private static boolean supplyBareLevel(
      Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
    if (!"=".equals(info.get("separator"))
        && (words.isEmpty() || !words.peek().matches("-?[0-9]+"))) {
      words.push("1");
    }
    return false;
  }

  /** Adds these options to a recorder's own, and records the command or the process. */
  RecordingResult record(ProfileRecorder recorder, Path file, Subcommand owner) {
    if (!machine.get() && cgroups.isEmpty()) {
      target.check(command);
    } else if (target.pids.isEmpty()) {
      target.checkRingPages();
    } else {
      throw new UsageException("-p cannot go with -a or -G");
    }
    target.applyTo(recorder::duration, recorder::mmapPages);
    owner.warnUnless(branches.get(), "without --branches", "--slowdown");
    owner.warnUnless(period.get() == null, "with --count", "--freq");
    if (period.get() != null && period.get() < 1) {
      throw new UsageException("-c must be at least 1");
    }
    String method = callGraph.get() == null && framePointers.get() ? "fp" : callGraph.get();
    if (method != null) {
      UsageException.about("--call-graph", () -> recorder.callGraph(method));
    }
    Integer level = compressionLevel.get();
    if (level != null) {
      UsageException.about("--compression-level", () -> recorder.compressionLevel(level));
    }
    events.forEach(recorder::event);
    rate.applyTo(recorder)
        .wall(wall.get())
        .alloc(allocations.get())
        .branches(branches.get())
        .runtimeOptions(!leaveRuntimeAlone.get())
        .debugNonSafepoints(debugNonSafepoints.get());
    if (period.get() != null) {
      recorder.period(period.get());
    }
    if (!cgroups.isEmpty()) {
      return recorder.runCgroups(cgroups, command, file); // as in perf, -a adds nothing to -G
    } else if (machine.get()) {
      return recorder.runMachine(command, file);
    }
    return target.pids.isEmpty()
        ? recorder.run(command, file)
        : recorder.run(target.processes(), file);
  }
}
