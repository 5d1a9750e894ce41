package dev.footfall.cli;

import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingResult;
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

  /** Without branches, it records call stacks. */
  RecordingResult record(List<String> command, boolean branches) {
    return rate.applyTo(new ProfileRecorder())
        .recordedBy("pgo")
        .branches(branches)
        .runtimeOptions(false)
        .run(command, keep != null ? keep : ScratchRecording.create());
  }
}
