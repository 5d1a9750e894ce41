package dev.footfall.internal.export.stacks;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.tables.Interner;
import dev.footfall.internal.tables.PairIndex;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import tools.jackson.core.JsonGenerator;

/** The stack, frame and function tables of one thread of a Firefox profile. -1 stands for null. */
final class FirefoxThread {
  private static final int RESOURCE_LIBRARY = 1;

  private record Function(int name, int resource, int sourceFile) {}

  private record FrameRow(int function, int category, int line, int inlineDepth) {}

  private final StackProfile profile;
  private final Interner<String> strings = new Interner<>();
  private final Interner<Integer> resources = new Interner<>();
  private final Interner<Function> functions = new Interner<>();
  private final Interner<FrameRow> frames = new Interner<>();
  private final IntObjectHashMap<int[]> framesOfLocation = new IntObjectHashMap<>();

  /** Each is a parent and a frame. */
  private final PairIndex nodes = new PairIndex();

  private final IntIntHashMap nodeOfStack = new IntIntHashMap();

  /** An open JSON object with a length and an array for each column. */
  record Table(JsonGenerator json, String name, int length) {
    Table {
      json.writeObjectPropertyStart(name).writeNumberProperty("length", length);
    }

    Table column(String column, Runnable writeCells) {
      json.writeArrayPropertyStart(column);
      writeCells.run();
      json.writeEndArray();
      return this;
    }

    Table column(String column, IntConsumer writeCell) {
      return column(column, () -> IntStream.range(0, length).forEach(writeCell));
    }

    Table numbers(String column, IntToLongFunction cell) {
      return column(
          column,
          row -> {
            long value = cell.applyAsLong(row);
            if (value < 0) {
              json.writeNull();
            } else {
              json.writeNumber(value);
            }
          });
    }

    /** Adds columns that hold nothing, and closes the object. */
    void endWithEmpty(String... columns) {
      for (String column : columns) {
        numbers(column, _ -> -1);
      }
      json.writeEndObject();
    }
  }

  FirefoxThread(StackProfile profile) {
    this.profile = profile;
  }

  int nodeOf(int stack) {
    int node = nodeOfStack.getOrDefault(stack, -1);
    if (node < 0) {
      for (int level = profile.depth(stack) - 1; level >= 0; level--) {
        for (int frame : framesAt(profile.location(stack, level))) {
          node = nodes.intern(node, frame);
        }
      }
      nodeOfStack.put(stack, node);
    }
    return node;
  }

  void write(JsonGenerator json) {

    List<FrameRow> frame = frames.values();
    List<Function> function = functions.values();
    new Table(json, "stackTable", nodes.size())
        .numbers("prefix", nodes::first)
        .numbers("frame", nodes::second)
        .numbers("category", row -> frame.get((int) nodes.second(row)).category())
        .numbers("subcategory", _ -> 0)
        .endWithEmpty();
    new Table(json, "frameTable", frame.size())
        .numbers("func", row -> frame.get(row).function())
        .numbers("category", row -> frame.get(row).category())
        .numbers("subcategory", _ -> 0)
        .numbers("line", row -> frame.get(row).line())
        .numbers("inlineDepth", row -> frame.get(row).inlineDepth())
        .column("address", _ -> json.writeNumber(-1))
        .endWithEmpty("nativeSymbol", "innerWindowID", "implementation", "column");
    new Table(json, "funcTable", function.size())
        .numbers("name", row -> function.get(row).name())
        .numbers("resource", row -> function.get(row).resource())
        .numbers("fileName", row -> function.get(row).sourceFile())
        .column("isJS", _ -> json.writeBoolean(false))
        .column("relevantForJS", _ -> json.writeBoolean(false))
        .endWithEmpty("lineNumber", "columnNumber");
    new Table(json, "resourceTable", resources.values().size())
        .numbers("name", row -> resources.values().get(row))
        .numbers("type", _ -> RESOURCE_LIBRARY)
        .endWithEmpty("lib", "host");
    new Table(json, "nativeSymbols", 0).endWithEmpty("libIndex", "address", "name", "functionSize");
    new Table(json, "markers", 0)
        .endWithEmpty("data", "name", "startTime", "endTime", "phase", "category");
    json.writeArrayPropertyStart("stringArray");
    strings.values().forEach(json::writeString);
    json.writeEndArray();
  }

  /** Outermost first. */
  private int[] framesAt(int number) {
    int[] known = framesOfLocation.get(number);
    if (known == null) {
      Location location = profile.locations().get(number);
      List<Frame> chain = location.frames().reversed();
      known = new int[chain.size()];
      Arrays.setAll(known, depth -> frameOf(location.file(), chain.get(depth), depth));
      framesOfLocation.put(number, known);
    }
    return known;
  }

  private int frameOf(CodeFile file, Frame frame, int inlineDepth) {
    int category =
        switch (file.kind()) {
          case NATIVE -> 1;
          case KERNEL -> 2;
          case JIT -> frame.interpreted() ? 4 : 3;
        };
    String sourceFile = frame.sourceFile();
    Function function =
        new Function(
            strings.intern(frame.function()),
            resources.intern(strings.intern(file.shortName())),
            sourceFile == null ? -1 : strings.intern(sourceFile));
    return frames.intern(
        new FrameRow(
            functions.intern(function),
            category,
            frame.line() > 0 ? frame.line() : -1,
            inlineDepth));
  }
}
