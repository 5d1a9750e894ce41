package dev.footfall.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.footfall.merge.MergedProfile;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/**
 * A part of the merge on its way between tasks. It is a task's result and never a side effect, so
 * Spark takes it from one attempt alone.
 */
@DefaultSerializer(JavaSerializer.class)
final class Sum implements Serializable {
  private static final long serialVersionUID = 1L;

  /** About how many sums one task adds up. */
  private static final int FAN_IN = 16;

  private final byte[] bytes;

  private Sum(MergedProfile profile) {
    bytes = profile.toBytes();
  }

  /** Reads every file and adds them up in a tree. The driver gets only the root. */
  static MergedProfile of(JavaRDD<Claims> claims, Work work) {
    int depth = (int) Math.ceil(Math.log(claims.getNumPartitions()) / Math.log(FAN_IN));
    return claims
        .mapPartitions(share -> List.of(read(share, work)).iterator())
        .treeAggregate(
            new Sum(MergedProfile.empty()),
            Sum::plus,
            Sum::plus,
            Math.max(1, depth),
            /* finalAggregateOnExecutor= */ true)
        .profile();
  }

  private static Sum read(Iterator<Claims> share, Work work) {
    TaskReader reader = TaskReader.open(work);
    MergedProfile sum = MergedProfile.empty();
    share.forEachRemaining(claims -> reader.read(claims, (_, profile) -> sum.add(profile)));
    return new Sum(sum);
  }

  private Sum plus(Sum other) {
    return new Sum(profile().add(other.profile()));
  }

  private MergedProfile profile() {
    return MergedProfile.fromBytes(bytes);
  }
}
