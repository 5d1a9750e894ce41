package dev.footfall.spark;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * Local files under the scheme {@code faulty}. A file that is named after a fault has it once, at
 * its second opening: when it has been identified, and is to be counted.
 */
public final class FaultyFileSystem extends RawLocalFileSystem {
  /** Appears beside the file {@code stalls}, with the id of the process that waits for it. */
  static final String STALLED_PROCESS = ".stalled";

  @Override
  public URI getUri() {
    return URI.create("faulty:///");
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    java.nio.file.Path file = pathToFile(path).toPath();
    java.nio.file.Path openings = file.resolveSibling("." + path.getName() + ".openings");
    Files.writeString(openings, "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    if (Files.size(openings) == 2) {
      switch (path.getName()) {
        case "fails" -> throw new IOException("connection reset");
        case "grows" -> Files.writeString(file, "main;late 1\n", StandardOpenOption.APPEND);
        case "goes" -> Files.delete(file);
        case "stalls" -> stall(file);
        default -> {}
      }
    }
    return super.open(path, bufferSize);
  }

  private static void stall(java.nio.file.Path file) throws IOException {
    Files.move(
        Files.writeString(file.resolveSibling(".pid"), "" + ProcessHandle.current().pid()),
        file.resolveSibling(STALLED_PROCESS),
        StandardCopyOption.ATOMIC_MOVE);
    try {
      Thread.sleep(Duration.ofMinutes(10));
    } catch (InterruptedException _) {
      throw new InterruptedIOException();
    }
  }
}
