package dev.footfall.internal.analysis.imported;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.PprofFields;
import dev.footfall.internal.model.stacks.StackProfile;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Reads pprof's {@code profile.proto}. Each of its sample types becomes an event. */
final class PprofReader {
  private static final int FIELDS_SNIFFED = 8;
  private static final int MOST_SAMPLE_TYPES = 256;

  /** The samples of one type, and the numbers that the locations have among them. */
  private record Lane(
      Metric metric, StackProfile.Builder profile, IdentityHashMap<Location, Integer> numbers) {}

  private final ProtobufMessage message;
  private final PprofTables tables;
  private final List<Lane> lanes = new ArrayList<>();

  private PprofReader(ProtobufMessage message) {
    this.message = message;
    tables = new PprofTables(message);
  }

  /**
   * The format has no magic, so this checks that it starts with fields of a profile, and is no
   * text.
   */
  static boolean isPprof(Bytes content) {
    try {
      Cursor in = content.cursor(0);
      for (int i = 0; i < FIELDS_SNIFFED && in.hasRemaining(); i++) {
        long tag = in.uleb128();
        boolean isNumber = tag >>> 3 > PprofFields.STRING_TABLE && (tag & 7) == 0;
        if (tag >>> 3 == 0 || tag >>> 3 > PprofFields.LAST || !(isNumber || (tag & 7) == 2)) {
          return false;
        }
        long value = in.uleb128();
        in.skip(isNumber ? 0 : value);
      }
      byte[] head = content.toArray(0, Math.min(content.size(), 64));
      return new String(head, ISO_8859_1).chars().anyMatch(c -> c < '\t');
    } catch (MalformedException e) {
      return false;
    }
  }

  /** The default sample type comes first. */
  static List<StackProfile> read(Bytes content) {
    return new PprofReader(new ProtobufMessage(content)).profiles();
  }

  private List<StackProfile> profiles() {
    message.forEachMessage(PprofFields.SAMPLE_TYPE, this::addLane);
    if (lanes.isEmpty()) {
      throw message.malformed("a pprof profile has no sample type");
    }
    int counts = lanes.stream().map(lane -> lane.metric().unit()).toList().indexOf(Metric.COUNT);
    message.forEachMessage(PprofFields.SAMPLE, sample -> add(sample, counts));
    List<StackProfile> profiles = new ArrayList<>();
    lanes.forEach(lane -> profiles.add(lane.profile().build(lane.metric())));
    List<String> events = lanes.stream().map(lane -> lane.metric().event()).toList();
    int preferred = events.indexOf(tables.string(message, PprofFields.DEFAULT_SAMPLE_TYPE));
    profiles.addFirst(profiles.remove(preferred < 0 ? profiles.size() - 1 : preferred));
    return profiles;
  }

  private void addLane(ProtobufMessage type) {
    if (lanes.size() == MOST_SAMPLE_TYPES) {
      throw type.malformed("a pprof profile has more than " + MOST_SAMPLE_TYPES + " sample types");
    }
    Metric metric =
        new Metric(tables.string(type, /* type */ 1), tables.string(type, /* unit */ 2));
    lanes.add(new Lane(metric, new StackProfile.Builder(), new IdentityHashMap<>()));
  }

  /** {@code counts} is the lane whose values are numbers of samples, or -1. */
  private void add(ProtobufMessage sample, int counts) {
    LongArrayList values = sample.numbers(/* value */ 2, MOST_SAMPLE_TYPES);
    if (values.size() != lanes.size()) {
      throw sample.malformed(
          "a sample has " + values.size() + " values for " + lanes.size() + " types");
    }
    List<Location> locations = locationsOf(sample);
    ThreadLabel thread = threadOf(sample);
    long samples = counts < 0 ? 1 : Math.max(1, values.get(counts));
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) < 0) {
        throw sample.malformed(
            "a sample is negative, as in a difference; give both profiles to diff");
      }
      if (values.get(i) > 0) {
        int[] stack = stackIn(lanes.get(i), thread, locations);
        lanes.get(i).profile().add(stack, stack.length, samples, values.get(i));
      }
    }
  }

  private static int[] stackIn(Lane lane, ThreadLabel thread, List<Location> locations) {
    int[] stack = new int[locations.size() + 1];
    stack[0] = lane.profile().thread(thread);
    for (int level = 0; level < locations.size(); level++) {
      stack[level + 1] =
          lane.numbers().computeIfAbsent(locations.get(level), lane.profile()::location);
    }
    return stack;
  }

  private List<Location> locationsOf(ProtobufMessage sample) {
    List<Location> locations = new ArrayList<>();
    int frames = 0;
    for (long id : sample.numbers(/* location_id */ 1, StackLimits.MOST_FRAMES).toArray()) {
      locations.add(tables.location(sample, id));
      frames += locations.getLast().frames().size();
      if (frames > StackLimits.MOST_FRAMES) {
        throw sample.malformed(StackLimits.TOO_DEEP);
      }
    }
    return locations.isEmpty() ? List.of(PprofTables.NO_LOCATION) : locations;
  }

  private ThreadLabel threadOf(ProtobufMessage sample) {
    String[] command = {tables.program()};
    int[] pid = {-1};
    int[] tid = {-1};
    sample.forEachMessage(
        /* label */ 3,
        label -> {
          switch (tables.string(label, /* key */ 1)) {
            case "comm", "thread_comm", "thread" -> command[0] = tables.string(label, /* str */ 2);
            case "pid" -> pid[0] = (int) label.number(/* num */ 3);
            case "tid" -> tid[0] = (int) label.number(/* num */ 3);
            default -> {}
          }
        });
    return new ThreadLabel(pid[0], tid[0], command[0]);
  }
}
