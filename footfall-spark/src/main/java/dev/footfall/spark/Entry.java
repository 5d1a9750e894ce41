package dev.footfall.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Something that the listing found.
 *
 * @param companions the names of the JIT dumps and perf maps beside it, if it has to be copied
 */
// A session may use Kryo, which cannot fill a record. All that we shuffle has this annotation.
@DefaultSerializer(JavaSerializer.class)
record Entry(Path path, Kind kind, long bytes, List<String> companions) implements Serializable {
  enum Kind {
    FILE,
    /** What {@code perf record --threads} writes. */
    RECORDING_DIRECTORY,
    /** A directory that is yet to be listed. */
    FOLDER
  }

  static Entry of(FileStatus status, List<String> companions) {
    Kind kind = status.isDirectory() ? Kind.FOLDER : Kind.FILE;
    return new Entry(status.getPath(), kind, status.getLen(), companions);
  }

  String name() {
    return Locations.name(path);
  }
}
