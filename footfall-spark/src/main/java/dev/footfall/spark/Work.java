package dev.footfall.spark;

import dev.footfall.FootfallException;
import dev.footfall.Printable;
import dev.footfall.merge.ProfileMerger;
import dev.footfall.merge.SourceReader;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What every task of one call is given.
 *
 * @param failsAtOnce whether a skip fails its task, for a strict result that we do not see finish
 */
record Work(
    Broadcast<SerializableConfiguration> hadoop,
    List<MergeOption> options,
    Remarks remarks,
    boolean failsAtOnce)
    implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(Work.class);

  FileSystem fileSystemOf(Path path) throws IOException {
    return path.getFileSystem(hadoop.value().value());
  }

  SourceReader newReader() {
    // Spark runs a task on each core.
    ProfileMerger merger = new ProfileMerger().threads(1);
    options.forEach(option -> option.accept(merger));
    return merger.open();
  }

  void skip(String cause) {
    if (failsAtOnce) {
      throw new FootfallException(cause);
    }
    LOG.warn("{}; skipped", Printable.of(cause));
    remarks.skipped().add(cause);
  }

  void warn(String warning) {
    LOG.warn("{}", Printable.of(warning));
    remarks.warnings().add(warning);
  }
}
