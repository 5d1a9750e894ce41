package dev.footfall.cli;

import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.Sampler;
import dev.footfall.internal.capture.events.SamplingOptions;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options with which {@code pgo} records a command, and the running of that command. */
final class TrainingFlags {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec;

  @Mixin RateFlags rate = new RateFlags();

  @Option(
      names = "--keep",
      paramLabel = "FILE",
      description = "Keep a command's recording as FILE.")
  private @Nullable Path keep;

  /** The words after {@code --}, which are removed from the end of {@code inputs}. */
  List<String> takeCommand(List<Path> inputs) {
    List<String> words = spec.commandLine().getParseResult().originalArgs();
    int separator = words.indexOf("--");
    if (separator < 0) {
      return List.of();
    }
    List<String> command = words.subList(separator + 1, words.size());
    if (command.isEmpty()) {
      throw new UsageException("a command must follow --");
    }
    inputs.subList(inputs.size() - command.size(), inputs.size()).clear();
    return command;
  }

  Path recording() {
    return keep != null ? keep : ScratchRecording.create();
  }

  TargetFlags.Result record(
      List<String> command, Path recording, Diagnostics diagnostics, Console console) {
    Destination destination = Destination.ofCommand(recording, "pgo", command);
    SamplingOptions options =
        new SamplingOptions(List.of(), rate.frequency(), 0, null, true, rate.slowdown(), false);
    Sampler sampler = new Sampler(options, destination, diagnostics);
    Caller caller = Caller.ofCommandLine();
    return TargetFlags.run(destination, () -> sampler.launch(command, caller), console);
  }
}
