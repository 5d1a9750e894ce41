package dev.footfall.internal.analysis.imported;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.PprofFields;
import dev.footfall.internal.model.stacks.StackProfile;
import java.util.ArrayList;
import java.util.List;

/** Reads pprof's {@code profile.proto}. Each of its sample types becomes an event. */
final class PprofReader {
  private static final int FIELDS_SNIFFED = 8;
  private static final CodeFile NO_FILE = new CodeFile("[unknown]", null, CodeKind.NATIVE);
  private static final Location NO_LOCATION = unnamed(NO_FILE, 0);

  private final ProtobufMessage message;
  private final List<String> strings = new ArrayList<>();
  private final LongObjectHashMap<ProtobufMessage> mappings;
  private final LongObjectHashMap<ProtobufMessage> functions;
  private final LongObjectHashMap<Location> locations = new LongObjectHashMap<>();
  private final String program;

  private PprofReader(ProtobufMessage message) {
    this.message = message;
    message
        .values(PprofFields.STRING_TABLE)
        .forEach(text -> strings.add(text.string(0, text.size())));
    mappings = byId(PprofFields.MAPPING);
    functions = byId(PprofFields.FUNCTION);
    for (ProtobufMessage location : message.messages(PprofFields.LOCATION)) {
      locations.put(location.number(/* id */ 1), toLocation(location));
    }
    List<ProtobufMessage> files = message.messages(PprofFields.MAPPING);
    program = files.isEmpty() ? "" : toFile(files.getFirst()).shortName();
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
    List<Metric> metrics = new ArrayList<>();
    for (ProtobufMessage type : message.messages(PprofFields.SAMPLE_TYPE)) {
      metrics.add(new Metric(string(type, /* type */ 1), string(type, /* unit */ 2)));
    }
    if (metrics.isEmpty()) {
      throw message.bytes().malformed(0, "a pprof profile has no sample type");
    }
    int counts = metrics.stream().map(Metric::unit).toList().indexOf(Metric.COUNT);
    List<StackProfile.Builder> builders =
        metrics.stream().map(_ -> new StackProfile.Builder()).toList();
    for (ProtobufMessage sample : message.messages(PprofFields.SAMPLE)) {
      LongArrayList values = sample.numbers(/* value */ 2);
      if (values.size() != metrics.size()) {
        throw sample
            .bytes()
            .malformed(
                0, "a sample has " + values.size() + " values for " + metrics.size() + " types");
      }
      for (int i = 0; i < values.size(); i++) {
        if (values.get(i) < 0) {
          throw sample
              .bytes()
              .malformed(0, "a sample is negative, as in a difference; give both profiles to diff");
        }
        if (values.get(i) > 0) {
          add(
              sample,
              builders.get(i),
              counts < 0 ? 1 : Math.max(1, values.get(counts)),
              values.get(i));
        }
      }
    }
    List<StackProfile> profiles = new ArrayList<>();
    for (int i = 0; i < metrics.size(); i++) {
      profiles.add(builders.get(i).build(metrics.get(i)));
    }
    int preferred =
        metrics.stream()
            .map(Metric::event)
            .toList()
            .indexOf(string(message, PprofFields.DEFAULT_SAMPLE_TYPE));
    profiles.addFirst(profiles.remove(preferred < 0 ? profiles.size() - 1 : preferred));
    return profiles;
  }

  private void add(
      ProtobufMessage sample, StackProfile.Builder profile, long samples, long weight) {
    LongArrayList ids = sample.numbers(/* location_id */ 1);
    int[] stack = new int[Math.max(1, ids.size()) + 1];
    stack[0] = profile.thread(threadOf(sample));
    for (int level = 0; level + 1 < stack.length; level++) {
      Location location = ids.isEmpty() ? NO_LOCATION : locations.get(ids.get(level));
      if (location == null) {
        throw sample
            .bytes()
            .malformed(0, "a sample names location " + ids.get(level) + ", which is missing");
      }
      stack[level + 1] = profile.location(location);
    }
    profile.add(stack, stack.length, samples, weight);
  }

  private ThreadLabel threadOf(ProtobufMessage sample) {
    String command = program;
    int pid = -1;
    int tid = -1;
    for (ProtobufMessage label : sample.messages(/* label */ 3)) {
      switch (string(label, /* key */ 1)) {
        case "comm", "thread_comm", "thread" -> command = string(label, /* str */ 2);
        case "pid" -> pid = (int) label.number(/* num */ 3);
        case "tid" -> tid = (int) label.number(/* num */ 3);
        default -> {}
      }
    }
    return new ThreadLabel(pid, tid, command);
  }

  private Location toLocation(ProtobufMessage location) {
    ProtobufMessage mapping = mappings.get(location.number(/* mapping_id */ 2));
    CodeFile file = mapping == null ? NO_FILE : toFile(mapping);
    long offset = location.number(/* address */ 3);
    if (mapping != null) {
      offset += mapping.number(/* file_offset */ 4) - mapping.number(/* memory_start */ 2);
    }
    List<ProtobufMessage> lines = location.messages(/* line */ 4);
    List<Frame> frames = new ArrayList<>();
    for (ProtobufMessage line : lines) {
      ProtobufMessage function = functions.get(line.number(/* function_id */ 1));
      if (function == null) {
        return unnamed(file, offset);
      }
      String symbol = string(function, /* system_name */ 3);
      String name = symbol.isEmpty() ? string(function, /* name */ 2) : symbol;
      String source = string(function, /* filename */ 4);
      frames.add(
          new Frame(
              name,
              name,
              source.isEmpty() ? null : source,
              (int) line.number(/* line */ 2),
              frames.size() + 1 < lines.size()));
    }
    boolean isPlaceholder =
        frames.size() == 1 && frames.getFirst().function().equals(file.placeholder());
    return frames.isEmpty() || isPlaceholder
        ? unnamed(file, offset)
        : new Location(file, offset, List.copyOf(frames));
  }

  private CodeFile toFile(ProtobufMessage mapping) {
    String path = string(mapping, /* filename */ 5);
    String buildId = string(mapping, /* build_id */ 6);
    return new CodeFile(
        path.isEmpty() ? NO_FILE.path() : path,
        buildId.matches("[0-9a-f]+") ? buildId : null,
        ScriptFrame.kindOf(path));
  }

  private static Location unnamed(CodeFile file, long offset) {
    return new Location(file, offset, List.of(new Frame("", null, null, 0, false)));
  }

  private LongObjectHashMap<ProtobufMessage> byId(int field) {
    LongObjectHashMap<ProtobufMessage> entries = new LongObjectHashMap<>();
    message.messages(field).forEach(entry -> entries.put(entry.number(/* id */ 1), entry));
    return entries;
  }

  private String string(ProtobufMessage owner, int field) {
    long index = owner.number(field);
    if (index < 0 || index >= strings.size()) {
      throw owner.bytes().malformed(0, "string " + index + " is missing from the profile's table");
    }
    return strings.get((int) index);
  }
}
