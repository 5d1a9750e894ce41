package dev.footfall.internal.analysis.imported;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Spool;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.jfr.consumer.RecordingFile;

/**
 * The way into a JFR recording. It is apart from {@link JfrReader}, so that other inputs do not
 * load the JDK's parser.
 */
public final class JfrFile {
  private JfrFile() {}

  public static boolean recognizes(Bytes content) {
    return content.size() >= Integer.BYTES && content.i32(0) == JfrChunks.MAGIC;
  }

  /** The JDK reads only files, so it gets a private copy of the chunks that are whole. */
  public static ImportedSamples read(Bytes content, Diagnostics diagnostics) {
    try {
      Path copy = Files.createTempFile(Spool.temporaryDirectory(), "footfall", ".jfr");
      RecordingFile file;
      try {
        try (OutputStream out = Files.newOutputStream(copy)) {
          JfrChunks.copyWhole(content, out, diagnostics);
        }
        file = open(content.name(), copy);
      } finally {
        Files.delete(copy);
      }
      try (file) {
        return JfrReader.read(content, file, diagnostics);
      }
    } catch (IOException e) {
      throw new FootfallException(
          content.name() + ": cannot keep a temporary copy (set TMPDIR to move it)", e);
    }
  }

  private static RecordingFile open(String name, Path copy) {
    try {
      return new RecordingFile(copy);
    } catch (IOException | RuntimeException | InternalError | StackOverflowError e) {
      throw new FootfallException(name + ": the JFR recording is damaged: " + e.getMessage());
    }
  }
}
