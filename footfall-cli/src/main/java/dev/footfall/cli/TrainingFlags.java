package dev.footfall.cli;

import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingResult;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options with which {@code pgo} records a command, and the running of that command. */
final class TrainingFlags extends FlagGroup {
  final RateFlags rate = include(new RateFlags());

  private final Flag<@Nullable Path> keep =
      option("--keep").label("FILE").help("Keep a command's recording as FILE.").value(Path.class);

  /** Without branches, it records call stacks. */
  RecordingResult record(List<String> command, boolean branches) {
    return rate.applyTo(new ProfileRecorder())
        .recordedBy("pgo")
        .branches(branches)
        .runtimeOptions(false)
        .run(command, keep.get() != null ? keep.get() : ScratchRecording.create());
  }
}
