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
import java.util.List;

/** Reads pprof's {@code profile.proto}. Each of its sample types becomes an event. */
public final class PprofReader {
  private static final int FIELDS_SNIFFED = 8;
  private static final int MOST_SAMPLE_TYPES = 256;

  private final ProtobufMessage message;
  private final PprofTables tables;
  private final ImportedSamples samples;
  private final List<Metric> types = new ArrayList<>();

  /** For each of the tables' locations, its number among the samples' plus one. */
  private final int[] numbers;

  // Of the sample under way.
  private final LongArrayList ids = new LongArrayList();
  private final LongArrayList values = new LongArrayList();
  private final IntArrayList path = new IntArrayList();

  private PprofReader(Bytes content) {
    message = new ProtobufMessage(content);
    tables = new PprofTables(message);
    samples = new ImportedSamples(content);
    numbers = new int[tables.locations().size()];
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
    tables.forEach(PprofFields.SAMPLE_TYPE, this::addType);
    if (types.isEmpty()) {
      throw message.malformed("a pprof profile has no sample type");
    }
    List<String> names = types.stream().map(Metric::event).toList();
    int named = names.indexOf(tables.defaultType());
    int preferred = named < 0 ? types.size() - 1 : named;
    int[] eventOfType = new int[types.size()];
    eventOfType[preferred] = samples.event(types.get(preferred));
    for (int type = 0; type < types.size(); type++) {
      eventOfType[type] = type == preferred ? eventOfType[type] : samples.event(types.get(type));
    }
    int counts = types.stream().map(Metric::unit).toList().indexOf(Metric.COUNT);
    tables.forEach(PprofFields.SAMPLE, sample -> add(sample, eventOfType, counts));
    samples.markFileOffsets();
    return samples;
  }

  private void addType(ProtobufMessage type) {
    if (types.size() == MOST_SAMPLE_TYPES) {
      throw type.malformed("a pprof profile has more than " + MOST_SAMPLE_TYPES + " sample types");
    }
    long[] fields = type.numbers(2);
    types.add(
        new Metric(
            tables.string(type, fields[ /* type */1]), tables.string(type, fields[ /* unit */2])));
  }

  /** {@code counts} is the type whose values are numbers of samples, or -1. */
  private void add(ProtobufMessage sample, int[] eventOfType, int counts) {
    int thread = samples.thread(readFields(sample));
    if (values.size() != types.size()) {
      throw sample.malformed(
          "a sample has " + values.size() + " values for " + types.size() + " types");
    }
    int stack = stackOf(sample);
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

  private int stackOf(ProtobufMessage sample) {
    path.elementsCount = 0;
    int frames = 0;
    for (int i = 0; i < ids.size(); i++) {
      int index = tables.indexOf(sample, ids.buffer[i]);
      Location location = tables.locations().get(index);
      frames += location.frames().size();
      if (frames > StackLimits.MOST_FRAMES) {
        throw sample.malformed(StackLimits.TOO_DEEP);
      }
      if (numbers[index] == 0) {
        numbers[index] = samples.location(location) + 1;
      }
      path.add(numbers[index] - 1);
    }
    return samples.stack(path);
  }

  /** Fills {@link #ids} and {@link #values}, and returns the thread that the labels name. */
  private ThreadLabel readFields(ProtobufMessage sample) {
    ids.elementsCount = values.elementsCount = 0;
    String command = tables.program();
    int pid = -1;
    int tid = -1;
    while (sample.next()) {
      if (sample.field() == /* location_id */ 1) {
        sample.addNumbersTo(ids, StackLimits.MOST_FRAMES);
      } else if (sample.field() == /* value */ 2) {
        sample.addNumbersTo(values, MOST_SAMPLE_TYPES);
      } else if (sample.field() == /* label */ 3) {
        ProtobufMessage label = sample.message();
        long[] fields = label.numbers(3);
        switch (tables.string(label, fields[ /* key */1])) {
          case "comm", "thread_comm", "thread" ->
              command = tables.string(label, fields[ /* str */2]);
          case "pid" -> pid = (int) fields[ /* num */3];
          case "tid" -> tid = (int) fields[ /* num */3];
          default -> {}
        }
      }
    }
    return new ThreadLabel(pid, tid, command);
  }
}
