package dev.footfall.internal.analysis.imported;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.PprofFields;
import dev.footfall.internal.model.stacks.StackLimits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The strings, mappings, functions and locations that a pprof profile's samples refer to. */
final class PprofTables {
  /** Any number of mappings may share one, and each is looked through. */
  private static final int LONGEST_PATH = 4096;

  /** {@code bias} turns an address into an offset in the file. */
  private record Mapping(CodeFile file, long bias) {}

  private record Function(String name, @Nullable String sourceFile, int startLine) {}

  private final List<String> strings = new ArrayList<>();
  private final LongObjectHashMap<Mapping> mappings = new LongObjectHashMap<>();
  private final LongObjectHashMap<Function> functions = new LongObjectHashMap<>();
  private final LongObjectHashMap<Location> locations = new LongObjectHashMap<>();
  private String program = "";

  PprofTables(ProtobufMessage profile) {
    profile.forEachValue(
        PprofFields.STRING_TABLE,
        text -> strings.add(text.size() == 0 ? "" : text.string(0, text.size())));
    profile.forEachMessage(PprofFields.MAPPING, this::addMapping);
    profile.forEachMessage(PprofFields.FUNCTION, this::addFunction);
    profile.forEachMessage(
        PprofFields.LOCATION, entry -> locations.put(entry.number(/* id */ 1), toLocation(entry)));
  }

  /** The name of the first file that is mapped, or empty. */
  String program() {
    return program;
  }

  Location location(ProtobufMessage sample, long id) {
    Location location = locations.get(id);
    if (location == null) {
      throw sample.malformed("a sample names location " + id + ", which is missing");
    }
    return location;
  }

  String string(ProtobufMessage owner, int field) {
    long index = owner.number(field);
    if (index < 0 || index >= strings.size()) {
      throw owner.malformed("string " + index + " is missing from the profile's table");
    }
    return strings.get((int) index);
  }

  private void addMapping(ProtobufMessage mapping) {
    String whole = string(mapping, /* filename */ 5);
    String path = whole.substring(0, Math.min(whole.length(), LONGEST_PATH));
    String buildId = string(mapping, /* build_id */ 6);
    CodeFile file =
        new CodeFile(
            path.isEmpty() ? ImportedFrames.NO_FILE.path() : path,
            buildId.matches("[0-9a-f]{1,128}") ? buildId : null,
            ImportedFrames.kindOf(path));
    program = mappings.isEmpty() ? file.shortName() : program;
    long bias = mapping.number(/* file_offset */ 4) - mapping.number(/* memory_start */ 2);
    mappings.put(mapping.number(/* id */ 1), new Mapping(file, bias));
  }

  private void addFunction(ProtobufMessage function) {
    String symbol = string(function, /* system_name */ 3);
    String name = symbol.isEmpty() ? string(function, /* name */ 2) : symbol;
    String source = string(function, /* filename */ 4);
    functions.put(
        function.number(/* id */ 1),
        new Function(
            name, source.isEmpty() ? null : source, (int) function.number(/* start_line */ 5)));
  }

  private Location toLocation(ProtobufMessage location) {
    Mapping mapping = mappings.get(location.number(/* mapping_id */ 2));
    CodeFile file = mapping == null ? ImportedFrames.NO_FILE : mapping.file();
    long offset = location.number(/* address */ 3) + (mapping == null ? 0 : mapping.bias());
    List<Frame> frames = framesOf(location);
    boolean isPlaceholder =
        frames.size() == 1 && frames.getFirst().function().equals(file.placeholder());
    return frames.isEmpty() || isPlaceholder
        ? ImportedFrames.unnamed(file, offset)
        : new Location(file, offset, List.copyOf(frames));
  }

  /** None if any of its functions is missing. */
  private List<Frame> framesOf(ProtobufMessage location) {
    List<ProtobufMessage> lines = new ArrayList<>();
    location.forEachMessage(
        /* line */ 4,
        line -> {
          if (lines.size() == StackLimits.MOST_FRAMES) {
            throw location.malformed(StackLimits.TOO_DEEP);
          }
          lines.add(line);
        });
    List<Frame> frames = new ArrayList<>();
    for (ProtobufMessage line : lines) {
      Function function = functions.get(line.number(/* function_id */ 1));
      if (function == null) {
        return List.of();
      }
      int number = (int) line.number(/* line */ 2);
      boolean inlined = frames.size() + 1 < lines.size();
      frames.add(
          new Frame(
              function.name(),
              function.name(),
              function.sourceFile(),
              number,
              inlined,
              function.startLine()));
    }
    return frames;
  }
}
