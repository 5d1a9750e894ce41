package dev.footfall.internal.analysis.imported;

import static dev.footfall.internal.analysis.imported.ImportedSamples.ABSENT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.PprofFields;
import dev.footfall.internal.model.stacks.StackLimits;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Reads pprof's {@code profile.proto}. Each of its sample types becomes an event. */
public final class PprofReader {
  private static final int FIELDS_SNIFFED = 8;
  private static final int MOST_SAMPLE_TYPES = 256;

  private final ProtobufMessage message;
  private final PprofTables tables;
  private final ImportedSamples samples;
  private final List<Metric> types = new ArrayList<>();
  private final IdentityHashMap<Location, Integer> numbers = new IdentityHashMap<>();

  private PprofReader(Bytes content) {
    message = new ProtobufMessage(content);
    tables = new PprofTables(message);
    samples = new ImportedSamples(content);
  }

  /**
   * The format has no magic, so this checks that it starts with fields of a profile, and is no
   * text.
   */
  public static boolean recognizes(Bytes content) {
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
  public static ImportedSamples read(Bytes content, Diagnostics diagnostics) {
    return new PprofReader(content).readSamples();
  }

  private ImportedSamples readSamples() {
    message.forEachMessage(PprofFields.SAMPLE_TYPE, this::addType);
    if (types.isEmpty()) {
      throw message.malformed("a pprof profile has no sample type");
    }
    List<String> names = types.stream().map(Metric::event).toList();
    int named = names.indexOf(tables.string(message, PprofFields.DEFAULT_SAMPLE_TYPE));
    int preferred = named < 0 ? types.size() - 1 : named;
    int[] eventOfType = new int[types.size()];
    eventOfType[preferred] = samples.event(types.get(preferred));
    for (int type = 0; type < types.size(); type++) {
      eventOfType[type] = type == preferred ? eventOfType[type] : samples.event(types.get(type));
    }
    int counts = types.stream().map(Metric::unit).toList().indexOf(Metric.COUNT);
    message.forEachMessage(PprofFields.SAMPLE, sample -> add(sample, eventOfType, counts));
    samples.markFileOffsets();
    return samples;
  }

  private void addType(ProtobufMessage type) {
    if (types.size() == MOST_SAMPLE_TYPES) {
      throw type.malformed("a pprof profile has more than " + MOST_SAMPLE_TYPES + " sample types");
    }
    types.add(new Metric(tables.string(type, /* type */ 1), tables.string(type, /* unit */ 2)));
  }

  /** {@code counts} is the type whose values are numbers of samples, or -1. */
  private void add(ProtobufMessage sample, int[] eventOfType, int counts) {
    LongArrayList values = sample.numbers(/* value */ 2, MOST_SAMPLE_TYPES);
    if (values.size() != types.size()) {
      throw sample.malformed(
          "a sample has " + values.size() + " values for " + types.size() + " types");
    }
    IntArrayList path = new IntArrayList();
    for (Location location : locationsOf(sample)) {
      path.add(numbers.computeIfAbsent(location, samples::location));
    }
    int stack = samples.stack(path);
    int thread = samples.thread(threadOf(sample));
    long count = counts < 0 ? 1 : Math.max(1, values.get(counts));
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) < 0) {
        throw sample.malformed(
            "a sample is negative, as in a difference; give both profiles to diff");
      }
      if (values.get(i) > 0) {
        samples.add(eventOfType[i], thread, stack, ABSENT, ABSENT, count, values.get(i));
      }
    }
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
    return locations;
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
