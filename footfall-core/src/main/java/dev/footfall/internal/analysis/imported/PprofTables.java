package dev.footfall.internal.analysis.imported;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.PprofFields;
import dev.footfall.internal.model.stacks.StackLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The strings, mappings, functions and locations that a pprof profile's samples refer to. */
final class PprofTables {
  /** Any number of mappings may share one, and each is looked through. */
  private static final int LONGEST_PATH = 4096;

  /** Likewise for the functions that share a name. */
  private static final int LONGEST_STRING = 1 << 16;

  /** {@code bias} turns an address into an offset in the file. */
  private record Mapping(CodeFile file, long bias) {}

  private record Function(String name, @Nullable String sourceFile, int startLine) {}

  private final List<String> strings = new ArrayList<>();
  private final LongObjectHashMap<Mapping> mappings = new LongObjectHashMap<>();
  private final LongObjectHashMap<Function> functions = new LongObjectHashMap<>();
  private final LongIntHashMap locationIndexes = new LongIntHashMap();
  private final List<Location> locations = new ArrayList<>();

  // By field, where its first occurrence starts and its last ends. Most writers keep them together.
  private final long[] starts = new long[PprofFields.LAST + 1];
  private final long[] ends = new long[PprofFields.LAST + 1];

  private final ProtobufMessage profile;
  private long defaultType;
  private String program = "";

  PprofTables(ProtobufMessage profile) {
    this.profile = profile;
    for (long start = 0; profile.next(); start = profile.position()) {
      int field = profile.field();
      if (field == PprofFields.STRING_TABLE) {
        strings.add(profile.text(LONGEST_STRING));
      } else if (field == PprofFields.DEFAULT_SAMPLE_TYPE) {
        defaultType = profile.number();
      } else if (field < ends.length) {
        starts[field] = ends[field] == 0 ? start : starts[field];
        ends[field] = profile.position();
      }
    }
    forEach(PprofFields.MAPPING, this::addMapping);
    forEach(PprofFields.FUNCTION, this::addFunction);
    forEach(PprofFields.LOCATION, this::addLocation);
  }

  /** Visits the messages in one field of the profile. */
  void forEach(int field, Consumer<ProtobufMessage> action) {
    for (ProtobufMessage part = profile.part(starts[field], ends[field]); part.next(); ) {
      if (part.field() == field) {
        action.accept(part.message());
      }
    }
  }

  String defaultType() {
    return string(profile, defaultType);
  }

  /** The name of the first file that is mapped, or empty. */
  String program() {
    return program;
  }

  List<Location> locations() {
    return locations;
  }

  /** Where among the {@link #locations} an id's is. */
  int indexOf(ProtobufMessage sample, long id) {
    int index = locationIndexes.getOrDefault(id, -1);
    if (index < 0) {
      throw sample.malformed("a sample names location " + id + ", which is missing");
    }
    return index;
  }

  String string(ProtobufMessage owner, long index) {
    if (index < 0 || index >= strings.size()) {
      throw owner.malformed("string " + index + " is missing from the profile's table");
    }
    return strings.get((int) index);
  }

  private void addMapping(ProtobufMessage mapping) {
    long[] fields = mapping.numbers(6);
    String whole = string(mapping, fields[ /* filename */5]);
    String path = whole.substring(0, Math.min(whole.length(), LONGEST_PATH));
    String buildId = string(mapping, fields[ /* build_id */6]);
    CodeFile file =
        new CodeFile(
            path.isEmpty() ? ImportedFrames.NO_FILE.path() : path,
            buildId.matches("[0-9a-f]{1,128}") ? buildId : null,
            ImportedFrames.kindOf(path));
    program = mappings.isEmpty() ? file.shortName() : program;
    long bias = fields[ /* file_offset */4] - fields[ /* memory_start */2];
    mappings.put(fields[ /* id */1], new Mapping(file, bias));
  }

  private void addFunction(ProtobufMessage function) {
    long[] fields = function.numbers(5);
    String symbol = string(function, fields[ /* system_name */3]);
    String name = symbol.isEmpty() ? string(function, fields[ /* name */2]) : symbol;
    String source = string(function, fields[ /* filename */4]);
    functions.put(
        fields[ /* id */1],
        new Function(name, source.isEmpty() ? null : source, (int) fields[ /* start_line */5]));
  }

  private void addLocation(ProtobufMessage location) {
    long id = 0;
    long mappingId = 0;
    long address = 0;
    List<long[]> lines = new ArrayList<>(2);
    while (location.next()) {
      switch (location.field()) {
        case 1 -> id = location.number();
        case 2 -> mappingId = location.number();
        case 3 -> address = location.number();
        case 4 -> lines.add(location.message().numbers(2));
        default -> {}
      }
      if (lines.size() > StackLimits.MOST_FRAMES) {
        throw location.malformed(StackLimits.TOO_DEEP);
      }
    }
    locationIndexes.put(id, locations.size());
    locations.add(toLocation(mappings.get(mappingId), address, framesOf(lines)));
  }

  private static Location toLocation(@Nullable Mapping mapping, long address, List<Frame> frames) {
    CodeFile file = mapping == null ? ImportedFrames.NO_FILE : mapping.file();
    long offset = address + (mapping == null ? 0 : mapping.bias());
    boolean isPlaceholder =
        frames.size() == 1
            && frames.getFirst().function().startsWith("[")
            && frames.getFirst().function().equals(file.placeholder());
    return frames.isEmpty() || isPlaceholder
        ? ImportedFrames.unnamed(file, offset)
        : new Location(file, offset, frames);
  }

  /** None if any of their functions is missing. */
  private List<Frame> framesOf(List<long[]> lines) {
    Frame[] frames = new Frame[lines.size()];
    for (int i = 0; i < frames.length; i++) {
      Function function = functions.get(lines.get(i)[ /* function_id */1]);
      if (function == null) {
        return List.of();
      }
      int line = (int) lines.get(i)[ /* line */2];
      boolean inlined = i + 1 < frames.length;
      frames[i] =
          new Frame(
              function.name(),
              function.name(),
              function.sourceFile(),
              line,
              inlined,
              function.startLine());
    }
    return List.of(frames);
  }
}
