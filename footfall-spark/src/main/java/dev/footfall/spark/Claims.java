package dev.footfall.spark;

import static java.util.Comparator.comparingLong;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * The sources that one file is to supply. Every source is in the claims of exactly one file,
 * however many hold it, and that is why it counts once.
 */
@DefaultSerializer(JavaSerializer.class)
final class Claims implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Sources' ids, by the files that hold them, best first. Each list starts with the same file. */
  private final Map<List<Holder>, Set<Long>> idsByHolders = new HashMap<>();

  @DefaultSerializer(JavaSerializer.class)
  private record Holder(Entry file, long precedence, int sources) implements Serializable {}

  /** Identifies every input, and gives each source to the best file that holds it. */
  static JavaRDD<Claims> of(Listing listing, Work work) {
    return listing
        .inputs()
        .mapPartitionsToPair(files -> {
          TaskReader reader = TaskReader.open(work);
          return Lazily.flatMap(files, file -> sourcesIn(file, reader).iterator());
        })
        .groupByKey(listing.tasks())
        .mapToPair(source -> claim(source._1(), source._2()))
        .reduceByKey(new HashPartitioner(listing.tasks()), Claims::add)
        .values();
  }

  private static Stream<Tuple2<Long, Holder>> sourcesIn(Entry file, TaskReader reader) {
    return reader
        .identify(file)
        .map(found -> {
          Holder holder = new Holder(file, found.precedence(), found.ids().length);
          return Arrays.stream(found.ids()).mapToObj(id -> new Tuple2<>(id, holder));
        })
        .orElse(Stream.empty());
  }

  private static Tuple2<String, Claims> claim(long id, Iterable<Holder> holders) {
    List<Holder> bestFirst =
        StreamSupport.stream(holders.spliterator(), false)
            .sorted(
                comparingLong(Holder::precedence)
                    .reversed()
                    .thenComparing(holder -> holder.file().name()))
            .toList();
    return new Tuple2<>(
        bestFirst.getFirst().file().name(), new Claims().add(bestFirst, Set.of(id)));
  }

  Entry owner() {
    return best().file();
  }

  boolean ownerHasOneSource() {
    return best().sources() == 1;
  }

  Set<Long> ids() {
    Set<Long> ids = new HashSet<>();
    idsByHolders.values().forEach(ids::addAll);
    return ids;
  }

  /** The other files that hold any of these sources. */
  List<Entry> duplicates() {
    return idsByHolders.keySet().stream()
        .flatMap(holders -> holders.stream().skip(1))
        .map(Holder::file)
        .toList();
  }

  /** What the next best files are to supply, if the owner cannot be read. */
  Collection<Claims> withoutOwner() {
    Map<Holder, Claims> next = new HashMap<>();
    idsByHolders.forEach((holders, ids) -> {
      List<Holder> rest = new ArrayList<>(holders);
      rest.removeIf(holders.getFirst()::equals);
      if (!rest.isEmpty()) {
        next.computeIfAbsent(rest.getFirst(), _ -> new Claims()).add(rest, ids);
      }
    });
    return next.values();
  }

  private Holder best() {
    return idsByHolders.keySet().iterator().next().getFirst();
  }

  private Claims add(Claims other) {
    other.idsByHolders.forEach(this::add);
    return this;
  }

  private Claims add(List<Holder> holders, Set<Long> ids) {
    idsByHolders.computeIfAbsent(holders, _ -> new HashSet<>()).addAll(ids);
    return this;
  }
}
