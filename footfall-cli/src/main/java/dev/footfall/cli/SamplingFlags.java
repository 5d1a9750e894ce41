package dev.footfall.cli;

import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.Sampler;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.events.SamplingOptions;
import dev.footfall.internal.capture.process.Caller;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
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
      names = {"-e", "--event"},
      paramLabel = "EVENT",
      description = "What to sample (default: cycles, or cpu-clock where there is no PMU).")
  List<String> events = new ArrayList<>();

  @Mixin RateFlags rate = new RateFlags();

  @Option(
      names = {"-c", "--count"},
      paramLabel = "N",
      description = "Sample every Nth event instead.")
  @Nullable Long period;

  @Option(
      names = "--call-graph",
      paramLabel = "METHOD",
      description = "How callers are found: fp, dwarf[,BYTES], lbr or none.")
  @Nullable String callGraph;

  @Option(names = "-g", description = "The same as --call-graph fp.")
  boolean framePointers;

  @Option(
      names = {"-b", "--branches", "--branch-any"},
      description = "Record taken branches for 'footfall pgo', by emulation where hardware lacks.")
  boolean branches;

  @Option(
      names = "--no-runtime-options",
      description = "Add no options to java, node or python to improve their profiles.")
  boolean leaveRuntimeAlone;

  @Option(
      names = "--debug-non-safepoints",
      description =
          "Change a running JVM so that it records inlining everywhere, not only at calls.")
  boolean debugNonSafepoints;

  /** Where no call graph is asked for it is {@code usual}, and null has the target decide. */
  SamplingOptions options(@Nullable CallGraph usual, Subcommand owner) {
    owner.warnUnless(branches, "without --branches", "--slowdown");
    owner.warnUnless(period == null, "with --count", "--freq");
    if (period != null && period < 1) {
      throw new UsageException("-c must be at least 1");
    }
    CallGraph chosen = framePointers ? CallGraph.FRAME_POINTERS : usual;
    chosen = callGraph == null ? chosen : parseCallGraph(callGraph);
    return new SamplingOptions(
        events,
        rate.frequency(),
        period == null ? 0 : period,
        chosen,
        branches,
        rate.slowdown(),
        !leaveRuntimeAlone);
  }

  static CallGraph parseCallGraph(String text) {
    try {
      return CallGraph.parse(text);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--call-graph: " + e.getMessage());
    }
  }

  TargetFlags.Result record(Sampler sampler, Destination destination, Console console) {
    if (debugNonSafepoints) {
      sampler.setDebugNonSafepoints();
    }
    Integer pid = target.pid;
    Caller caller = Caller.ofCommandLine();
    return TargetFlags.run(
        destination,
        () -> pid == null ? sampler.launch(command, caller) : sampler.attach(pid),
        console);
  }
}
