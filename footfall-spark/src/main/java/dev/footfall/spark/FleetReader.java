package dev.footfall.spark;

import static java.util.Objects.requireNonNull;

import dev.footfall.CodeSources;
import dev.footfall.FootfallException;
import dev.footfall.merge.MergedProfile;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Reads a fleet's recordings on a Spark cluster, with the options of {@link
 * dev.footfall.merge.ProfileMerger}. Not thread-safe.
 *
 * <p>An input is a file, a directory or a glob of any file system that Hadoop reads. One that is
 * missing is a {@link FootfallException}. A file that is damaged, empty or still growing is
 * skipped, and a recording that comes twice counts once.
 */
public final class FleetReader {
  private final SparkSession session;
  private final JavaSparkContext spark;
  private final Configuration hadoop;
  private final List<MergeOption> options = new ArrayList<>();
  private boolean strict;
  private Remarks remarks;

  /** A reader of every source, on this session's cluster. */
  public FleetReader(SparkSession session) {
    this.session = session;
    spark = JavaSparkContext.fromSparkContext(session.sparkContext());
    hadoop = spark.hadoopConfiguration();
    remarks = Remarks.registeredWith(spark.sc());
  }

  /** Also looks for code in these places, which must exist on every executor. May be repeated. */
  public FleetReader sources(CodeSources places) {
    return with(MergeOption.of(places));
  }

  /** Takes only this host's sources; {@code *} and {@code ?} are wildcards. May be repeated. */
  public FleetReader host(String name) {
    requireNonNull(name);
    return with(merger -> merger.host(name));
  }

  /** Takes only the sources that started at this time or later. */
  public FleetReader since(Instant start) {
    requireNonNull(start);
    return with(merger -> merger.since(start));
  }

  /** Takes only the sources that started before this time. */
  public FleetReader until(Instant end) {
    requireNonNull(end);
    return with(merger -> merger.until(end));
  }

  /** Whether the branches of every binary keep their callers. The default is false. */
  public FleetReader contexts(boolean enabled) {
    return with(merger -> merger.contexts(enabled));
  }

  /** Whether a file that would be skipped is a failure. The default is false. */
  public FleetReader strict(boolean enabled) {
    strict = enabled;
    return this;
  }

  /**
   * Writes the bytes that {@code footfall merge} would, whole or not at all, and returns them as a
   * profile. It replaces only an earlier merge, and not one that is named as an input.
   *
   * @throws FootfallException if no input can be used, or the output cannot be written
   */
  public MergedProfile merge(List<String> inputs, String file) {
    ResultFile output = ResultFile.forMerge(file, hadoop);
    Work work = begin(/* failsAtOnce= */ false);
    MergedProfile merged = unwrapping(() -> Sum.of(claims(inputs, work, output.path()), work));
    check(merged.sourceCount() > 0);
    output.write(merged);
    return merged;
  }

  /**
   * The named stacks of every event, file by file. The inputs are listed now, and read by each
   * action on the result. If this is strict, a bad file fails that action.
   */
  public Dataset<Row> stacks(String... inputs) {
    return stacks(List.of(inputs), begin(strict));
  }

  /**
   * Writes the {@link #stacks} as Parquet, partitioned by day, into a directory that must not exist
   * yet. It appears whole or not at all.
   *
   * @throws FootfallException if no input has stacks, or the output cannot be written
   */
  public void writeStacks(List<String> inputs, String directory) {
    ResultFile output = ResultFile.forDirectory(directory, hadoop);
    Dataset<Row> stacks = stacks(inputs, begin(/* failsAtOnce= */ false));
    output.writeDirectory(draft -> check(unwrapping(() -> writeDays(stacks, draft)) > 0));
  }

  /** For each file that the latest call has skipped so far, its name and why; at most 10,000. */
  public List<String> skipped() {
    return remarks.skipped().value();
  }

  /** What the latest call has found lost, or has counted once; the first lines of each kind. */
  public List<String> warnings() {
    return Stream.of(remarks.warnings(), remarks.duplicates())
        .flatMap(findings -> findings.value().stream())
        .toList();
  }

  private FleetReader with(MergeOption option) {
    options.add(option);
    return this;
  }

  private Work begin(boolean failsAtOnce) {
    remarks = Remarks.registeredWith(spark.sc());
    var configuration = spark.broadcast(new SerializableConfiguration(hadoop));
    return new Work(configuration, List.copyOf(options), remarks, failsAtOnce);
  }

  private JavaRDD<Claims> claims(List<String> inputs, Work work, @Nullable Path output) {
    if (inputs.isEmpty()) {
      throw new IllegalArgumentException("no input");
    }
    List<Path> given = inputs.stream().map(input -> Locations.qualified(input, hadoop)).toList();
    return Claims.of(Listing.of(spark, work, given, output), work);
  }

  private Dataset<Row> stacks(List<String> inputs, Work work) {
    JavaRDD<Claims> claims = unwrapping(() -> claims(inputs, work, null));
    return session.createDataFrame(
        claims.mapPartitions(share -> StackRows.of(share, work)), StackRows.SCHEMA);
  }

  /** Returns how many days there were. */
  private int writeDays(Dataset<Row> stacks, Path directory) {
    stacks.write().partitionBy("day").parquet(directory.toString());
    try {
      return directory
          .getFileSystem(hadoop)
          .listStatus(directory, child -> child.getName().startsWith("day="))
          .length;
    } catch (IOException e) {
      throw new FootfallException(Locations.name(directory), e);
    }
  }

  private void check(boolean hasResult) {
    if (strict && !skipped().isEmpty()) {
      throw new FootfallException(skipped().getFirst());
    } else if (!hasResult) {
      throw new FootfallException("no input is usable, or none is of the chosen hosts and times");
    }
  }

  /** Spark wraps what a task throws, in an exception that it does not declare. */
  private static <T> T unwrapping(Supplier<T> job) {
    try {
      return job.get();
    } catch (Exception e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof FootfallException ours) {
          throw ours;
        } else if (cause instanceof IOException failure) {
          throw new FootfallException("a task failed every time", failure);
        }
      }
      throw e;
    }
  }
}
