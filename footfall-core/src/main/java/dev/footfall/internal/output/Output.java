package dev.footfall.internal.output;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ChangedFiles;
import dev.footfall.internal.bytes.FilesInUse;
import dev.footfall.internal.bytes.OutputFile;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file that the user asked for. It never replaces what its job reads or runs, nor a recording, a
 * pack, a JIT dump or a program with something else.
 */
public record Output(Path file, FileKind kind, FilesInUse inUse) {
  private static final String CURE = "; give the output another name";

  /** The name for what a failed run left, where {@code file} has something better. */
  public static Path ofFailedRun(Path file) {
    return file.resolveSibling("failed-" + file.getFileName());
  }

  /** Fails if it must not be written. A long job asks before it begins. */
  public void check() {
    if (Files.isDirectory(file)) {
      throw new FootfallException(file + ": is a directory");
    }
    boolean exists = Files.exists(file);
    if (exists && !Files.isRegularFile(file)) {
      return;
    }
    if (inUse.contains(file)) {
      throw new FootfallException(file + ": is an input, and would be overwritten" + CURE);
    }
    if (exists && Files.isReadable(file)) {
      requireReplaceable(ChangedFiles.guard(() -> FileKind.of(file)));
    } else if (exists && kind != FileKind.RECORDING) {
      // A recording that was made under sudo looks like this.
      throw new FootfallException(file + ": cannot be read, so it is not overwritten" + CURE);
    }
  }

  private void requireReplaceable(FileKind present) {
    // The ELF files that we write are for reading, and have no permission to run.
    boolean runs = present == FileKind.PROGRAM && Files.isExecutable(file);
    if (runs || (present != kind && present != FileKind.REPORT)) {
      throw new FootfallException(file + ": is " + present + ", and would be overwritten" + CURE);
    }
  }

  /** The file appears whole or not at all. */
  public void write(OutputFile.Content content) {
    check();
    OutputFile.Content checked =
        out -> {
          content.writeTo(out);
          // A streamed result opens binaries and sources while it is written.
          check();
        };
    if (kind.holdsProcessMemory()) {
      OutputFile.writePrivately(file, checked);
    } else {
      OutputFile.write(file, checked);
    }
  }
}
