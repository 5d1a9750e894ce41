package dev.footfall.cli;

import dev.footfall.FootfallException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A place for a recording that nobody asked to keep. */
final class ScratchRecording {
  private ScratchRecording() {}

  /** It is gone however we end, short of SIGKILL. */
  static Path create() {
    File scratch = makeScratchDirectory();
    File recording = new File(scratch, "perf.data");
    scratch.deleteOnExit();
    recording.deleteOnExit();
    return recording.toPath();
  }

  private static File makeScratchDirectory() {
    try {
      return Files.createTempDirectory("footfall-").toFile();
    } catch (IOException e) {
      throw new FootfallException(
          "cannot make a temporary recording (--keep FILE puts it elsewhere)", e);
    }
  }
}
