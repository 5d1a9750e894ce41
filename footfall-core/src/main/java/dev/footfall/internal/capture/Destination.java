package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.FilesInUse;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.output.FileKind;
import dev.footfall.internal.output.Output;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a recording goes, and for how long.
 *
 * @param commandLine what the recording names as the command that made it
 * @param duration null to record until the target ends
 * @param ringPages the size of each CPU's ring, or 0 to have it chosen
 */
public record Destination(
    Path file, List<String> commandLine, @Nullable Duration duration, int ringPages) {

  /** For a command that we start. Fails if the recording would replace a file that matters. */
  public static Destination ofCommand(Path file, String subcommand, List<String> command) {
    List<String> target = new ArrayList<>(List.of("--"));
    target.addAll(command);
    return checked(file, subcommand, target, new FilesInUse().addCommand(command));
  }

  /** For a running process. Fails if the recording would replace a file that matters. */
  public static Destination ofProcess(Path file, String subcommand, long pid) {
    return checked(file, subcommand, List.of("-p", Long.toString(pid)), new FilesInUse());
  }

  public Destination with(@Nullable Duration newDuration, int newRingPages) {
    return new Destination(file, commandLine, newDuration, newRingPages);
  }

  private static Destination checked(
      Path file, String subcommand, List<String> target, FilesInUse inUse) {
    new Output(file, FileKind.RECORDING, inUse).check();
    if (OutputFile.replacesContent(file)) {
      new Output(RecordingFile.backupOf(file), FileKind.RECORDING, inUse).check();
    }
    List<String> line = new ArrayList<>(List.of("footfall", subcommand));
    line.addAll(target);
    return new Destination(file, List.copyOf(line), null, 0);
  }
}
