package dev.footfall.internal.capture;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.FilesInUse;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.capture.storage.Backup;
import dev.footfall.internal.capture.storage.RecordingStore;
import dev.footfall.internal.capture.storage.StorageOptions;
import dev.footfall.internal.output.FileKind;
import dev.footfall.internal.output.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a recording goes, and for how long.
 *
 * @param file {@code -} for standard output
 * @param commandLine what the recording names as the command that made it
 * @param duration null to record until the target ends
 * @param ringPages the size of each CPU's ring, or 0 to have it chosen
 */
public record Destination(
    Path file,
    List<String> commandLine,
    @Nullable Duration duration,
    int ringPages,
    StorageOptions storage) {

  /** For a command that we start. Fails if the recording would replace a file that matters. */
  public static Destination ofCommand(Path file, String subcommand, List<String> command) {
    List<String> target = new ArrayList<>(List.of("--"));
    target.addAll(command);
    return checked(file, subcommand, target, new FilesInUse().addCommand(command));
  }

  /** For running processes. Fails if the recording would replace a file that matters. */
  public static Destination ofProcesses(Path file, String subcommand, List<Integer> pids) {
    List<String> words = new ArrayList<>();
    pids.forEach(pid -> words.add(pid.toString()));
    return checked(file, subcommand, List.of("-p", String.join(",", words)), new FilesInUse());
  }

  /** For the machine or its cgroups, as {@code flags} say. The command may be empty. */
  public static Destination ofScope(
      Path file, String subcommand, List<String> flags, List<String> command) {
    List<String> target = new ArrayList<>(flags);
    FilesInUse inUse = new FilesInUse();
    if (!command.isEmpty()) {
      target.add("--");
      target.addAll(command);
      inUse.addCommand(command);
    }
    return checked(file, subcommand, target, inUse);
  }

  public Destination with(@Nullable Duration newDuration, int newRingPages) {
    return new Destination(file, commandLine, newDuration, newRingPages, storage);
  }

  public Destination with(StorageOptions options) {
    if (options.switches() && (isStream() || (Files.exists(file) && !Files.isRegularFile(file)))) {
      throw new FootfallException(file + ": only a regular file can be switched for a new one");
    }
    return new Destination(file, commandLine, duration, ringPages, options);
  }

  public boolean isStream() {
    return file.equals(RecordingStore.STANDARD_OUTPUT);
  }

  /** Whether the finished recording is at {@link #file}. */
  public boolean isOneFile() {
    return !isStream() && !storage.switches();
  }

  private static Destination checked(
      Path file, String subcommand, List<String> target, FilesInUse inUse) {
    if (!file.equals(RecordingStore.STANDARD_OUTPUT)) {
      new Output(file, FileKind.RECORDING, inUse).check();
      if (OutputFile.replacesContent(file)) {
        new Output(Backup.placeFor(file), FileKind.RECORDING, inUse).check();
      }
    }
    List<String> line = new ArrayList<>(List.of("footfall", subcommand));
    line.addAll(target);
    return new Destination(file, List.copyOf(line), null, 0, StorageOptions.DEFAULT);
  }
}
