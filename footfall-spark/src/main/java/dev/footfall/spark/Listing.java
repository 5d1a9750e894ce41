package dev.footfall.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.footfall.FootfallException;
import dev.footfall.spark.Entry.Kind;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Every input, found by the executors, one level of directories at a time. The driver learns only
 * how many there are.
 *
 * @param tasks how many tasks the reading is worth
 */
record Listing(JavaRDD<Entry> inputs, int tasks) {
  private static final int ENTRIES_PER_TASK = 256;
  private static final long BYTES_PER_TASK = 1L << 30;
  private static final int MAX_TASKS = 100_000;

  /** Fails if an input is missing, or is the output. */
  static Listing of(JavaSparkContext spark, Work work, List<Path> given, @Nullable Path output) {
    List<JavaRDD<Entry>> inputs = new ArrayList<>();
    Census all = Census.NONE;
    JavaRDD<Entry> level =
        spark
            .parallelize(given, tasksFor(spark, given.size(), 0))
            .mapPartitions(paths -> new Lister(work, output).matchesOf(paths));
    while (true) {
      // Kept, so that each directory is listed once.
      level.persist(StorageLevel.MEMORY_AND_DISK_SER());
      Census census = level.map(Census::of).fold(Census.NONE, Census::plus);
      List<String> refusals = work.remarks().refusals().value();
      if (!refusals.isEmpty()) {
        throw new FootfallException(refusals.getFirst());
      }
      all = all.plus(census);
      inputs.add(level.filter(entry -> entry.kind() != Kind.FOLDER));
      if (census.folders() == 0) {
        break;
      }
      level =
          spread(
                  level.filter(entry -> entry.kind() == Kind.FOLDER),
                  tasksFor(spark, census.folders(), 0))
              .flatMap(folder -> new Lister(work, output).contentOf(folder).iterator());
    }
    int tasks = tasksFor(spark, all.inputs(), all.bytes());
    return new Listing(spread(inputs.stream().reduce(JavaRDD::union).orElseThrow(), tasks), tasks);
  }

  /** By path and not in turn, so that a task which is run again gets the same entries. */
  private static JavaRDD<Entry> spread(JavaRDD<Entry> entries, int tasks) {
    return entries
        .mapToPair(entry -> new Tuple2<>(entry.name(), entry))
        .partitionBy(new HashPartitioner(tasks))
        .values();
  }

  private static int tasksFor(JavaSparkContext spark, long entries, long bytes) {
    long needed = Math.max(entries / ENTRIES_PER_TASK, bytes / BYTES_PER_TASK);
    // Several for each core, since hashing shares the work out unevenly.
    long wanted = Math.max(needed, 3L * spark.defaultParallelism());
    return Math.clamp(Math.min(wanted, entries), 1, MAX_TASKS);
  }

  @DefaultSerializer(JavaSerializer.class)
  private record Census(long folders, long inputs, long bytes) implements Serializable {
    static final Census NONE = new Census(0, 0, 0);

    static Census of(Entry entry) {
      return entry.kind() == Kind.FOLDER ? new Census(1, 0, 0) : new Census(0, 1, entry.bytes());
    }

    Census plus(Census other) {
      return new Census(folders + other.folders, inputs + other.inputs, bytes + other.bytes);
    }
  }
}
