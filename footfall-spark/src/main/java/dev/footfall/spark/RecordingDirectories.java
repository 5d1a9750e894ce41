package dev.footfall.spark;

import dev.footfall.merge.SourceReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** Tells the directory of one recording from a directory of recordings, without copying either. */
final class RecordingDirectories {
  private RecordingDirectories() {}

  /** The header and the threads' files, among all that a directory holds. */
  static List<FileStatus> partsAmong(List<FileStatus> children) {
    return children.stream()
        .filter(child -> child.isFile() && child.getPath().getName().matches("data(\\.\\d+)?"))
        .toList();
  }

  /** Names alone do not tell: a recording named {@code data} rotates into the same names. */
  static boolean isOne(List<FileStatus> children, FileSystem fileSystem) throws IOException {
    for (FileStatus part : partsAmong(children)) {
      if (part.getPath().getName().equals("data")) {
        try (InputStream content = fileSystem.open(part.getPath())) {
          return SourceReader.isRecordingDirectory(content);
        } catch (IOException e) {
          // The file's own turn will report it.
          Locations.faultOfInput(part.getPath(), e);
        }
      }
    }
    return false;
  }
}
