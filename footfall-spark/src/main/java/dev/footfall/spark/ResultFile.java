package dev.footfall.spark;

import dev.footfall.FootfallException;
import dev.footfall.merge.MergedProfile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;

/** An output, which appears whole or not at all: it is written under a hidden name, and renamed. */
final class ResultFile {
  /** Every merged profile starts alike for this long. */
  private static final int SIGNATURE_SIZE = 8;

  private final Path path;
  private final Configuration hadoop;

  private interface Step {
    void run(FileSystem fileSystem) throws IOException;
  }

  private ResultFile(String location, Configuration hadoop) {
    path = Locations.qualified(location, hadoop);
    this.hadoop = hadoop;
  }

  /** Fails before any work if something else than an earlier merge would be lost. */
  static ResultFile forMerge(String location, Configuration hadoop) {
    ResultFile output = new ResultFile(location, hadoop);
    output.run(output::checkReplaceable);
    return output;
  }

  /** Fails before any work if it exists. */
  static ResultFile forDirectory(String location, Configuration hadoop) {
    ResultFile output = new ResultFile(location, hadoop);
    output.run(output::checkAbsent);
    return output;
  }

  Path path() {
    return path;
  }

  void write(MergedProfile profile) {
    run(fileSystem -> {
      checkReplaceable(fileSystem);
      var local = Locations.local(path);
      if (local.isPresent()) {
        // Hadoop would leave a file of checksums, and replaces a local file in two steps.
        Files.createDirectories(local.get().getParent());
        profile.write(local.get());
        return;
      }
      Path draft = newDraft();
      try {
        try (OutputStream out = fileSystem.create(draft)) {
          profile.write(out);
        }
        publish(draft, fileSystem);
      } finally {
        fileSystem.delete(draft, /* recursive= */ false);
      }
    });
  }

  /**
   * @param writer makes the directory that it is given, or throws
   */
  void writeDirectory(Consumer<Path> writer) {
    run(fileSystem -> {
      Path draft = newDraft();
      try {
        writer.accept(draft);
        checkAbsent(fileSystem);
        publish(draft, fileSystem);
      } finally {
        fileSystem.delete(draft, /* recursive= */ true);
      }
    });
  }

  private Path newDraft() {
    return new Path(path.getParent(), ".footfall-" + UUID.randomUUID());
  }

  private void publish(Path draft, FileSystem fileSystem) throws IOException {
    if (fileSystem.exists(path)) {
      // Only this interface of Hadoop's replaces a file in one step.
      FileContext.getFileContext(path.toUri(), hadoop).rename(draft, path, Rename.OVERWRITE);
    } else if (!fileSystem.rename(draft, path)) {
      throw new IOException("the file system refuses this name");
    }
  }

  private void checkAbsent(FileSystem fileSystem) throws IOException {
    if (fileSystem.exists(path)) {
      throw new IOException("exists already; name a new directory");
    }
  }

  private void checkReplaceable(FileSystem fileSystem) throws IOException {
    if (fileSystem.exists(path) && !isEmptyOrMerge(fileSystem)) {
      throw new IOException("exists and is no merged profile, so it is not replaced");
    }
  }

  private boolean isEmptyOrMerge(FileSystem fileSystem) throws IOException {
    var local = Locations.local(path);
    if (!local.map(Files::isRegularFile).orElse(fileSystem.getFileStatus(path).isFile())) {
      return false;
    }
    try (InputStream content =
        local.isPresent() ? Files.newInputStream(local.get()) : fileSystem.open(path)) {
      byte[] start = content.readNBytes(SIGNATURE_SIZE);
      return start.length == 0
          || Arrays.equals(start, Arrays.copyOf(MergedProfile.empty().toBytes(), SIGNATURE_SIZE));
    }
  }

  private void run(Step step) {
    try {
      step.run(path.getFileSystem(hadoop));
    } catch (IOException e) {
      throw new FootfallException(Locations.name(path), e);
    }
  }
}
