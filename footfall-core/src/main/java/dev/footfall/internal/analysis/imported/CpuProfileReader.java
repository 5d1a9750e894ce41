package dev.footfall.internal.analysis.imported;

import static dev.footfall.internal.analysis.imported.ImportedSamples.ABSENT;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackLimits;
import dev.footfall.internal.tables.RangeIndex;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/**
 * Reads V8's {@code .cpuprofile}: a call tree, the node of each sample, and the microseconds from
 * each sample to the next. Older tools nest the nodes, and give each sample's time.
 */
public final class CpuProfileReader {
  private static final int BYTES_TO_RECOGNIZE = 1 << 12;
  private static final int MICROSECOND = 1000;

  /** An object and a list for each frame of a nested tree, which is read by recursion. */
  private static final int DEEPEST_NESTING = 4000;

  private static final long NO_NODE = Long.MIN_VALUE;
  private static final CodeFile SCRIPTS = new CodeFile("[v8]", null, CodeKind.JIT);

  /** Where V8 was when it ran no script: {@code (idle)}, {@code (garbage collector)}. */
  private static final CodeFile ENGINE = new CodeFile("[v8 engine]", null, CodeKind.NATIVE);

  private static final class Node {
    long id = NO_NODE;
    String function = "";
    String url = "";
    int line;
    long hits;
    int location = -1;
    int stack = -1;
  }

  private final Bytes text;
  private final ImportedSamples samples;
  private final Map<Long, Node> nodes = new LinkedHashMap<>();
  private final LongLongHashMap parents = new LongLongHashMap();
  private final LongArrayList sampledNodes = new LongArrayList();
  private final LongArrayList deltas = new LongArrayList();
  private final LongArrayList times = new LongArrayList();
  private long start;
  private long end;

  private CpuProfileReader(Bytes text) {
    this.text = text;
    samples = new ImportedSamples(text);
  }

  /** An object with one of the profile's lists among the members that it starts with. */
  public static boolean recognizes(Bytes text) {
    Lines lines = new Lines(text.slice(0, Math.min(text.size(), BYTES_TO_RECOGNIZE)));
    if (!lines.next() || !lines.rest().startsWith("{")) {
      return false;
    }
    String start = lines.bytes().string(0, lines.bytes().size());
    return Pattern.compile(
                "\\A[^\\[]*\"(head\"\\s*:\\s*\\{|nodes\"\\s*:\\s*\\[\\s*\\{|(samples|timeDeltas)\"\\s*:\\s*\\[\\s*-?\\d)")
            .matcher(start)
            .find()
        && !start.contains("\"traceEvents\"")
        && !start.contains("\"selfSize\"");
  }

  public static ImportedSamples read(Bytes text, Diagnostics diagnostics) {
    CpuProfileReader reader = new CpuProfileReader(text);
    JsonFactory factory =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder().maxNestingDepth(DEEPEST_NESTING).build())
            .build();
    try (JsonParser json = factory.createParser(ObjectReadContext.empty(), text.stream())) {
      reader.readProfile(json);
    } catch (JacksonException e) {
      long offset = e.getLocation() == null ? 0 : Math.max(0, e.getLocation().getByteOffset());
      throw text.malformed(offset, "the V8 profile is damaged or cut short");
    }
    reader.addSamples();
    return reader.samples;
  }

  private void readProfile(JsonParser json) {
    json.nextToken();
    for (String name = nextMember(json); name != null; name = nextMember(json)) {
      switch (name) {
        case "nodes" -> {
          while (json.nextToken() == JsonToken.START_OBJECT) {
            readNode(json);
          }
        }
        case "head" -> readNode(json);
        case "timestamps" -> readNumbers(json, times);
        case "samples" -> readNumbers(json, sampledNodes);
        case "timeDeltas" -> readNumbers(json, deltas);
        case "startTime" -> start = json.getLongValue();
        case "endTime" -> end = json.getLongValue();
        default -> json.skipChildren();
      }
    }
  }

  private long readNode(JsonParser json) {
    Node node = new Node();
    LongArrayList children = new LongArrayList();
    long parent = NO_NODE;
    for (String name = nextMember(json); name != null; name = nextMember(json)) {
      switch (name) {
        case "id" -> node.id = json.getLongValue();
        case "parent" -> parent = json.getLongValue();
        case "hitCount" -> node.hits = json.getLongValue();
        case "children" -> {
          for (JsonToken child = json.nextToken();
              child != JsonToken.END_ARRAY;
              child = json.nextToken()) {
            children.add(child == JsonToken.START_OBJECT ? readNode(json) : json.getLongValue());
          }
        }
        case "callFrame" -> readCallFrame(json, node);
        case "lineNumber" -> node.line = Math.max(0, json.getValueAsInt(0));
        default -> readName(json, name, node);
      }
    }
    nodes.put(node.id, node);
    if (parent != NO_NODE) {
      parents.put(node.id, parent);
    }
    for (long child : children.toArray()) {
      parents.put(child, node.id);
    }
    return node.id;
  }

  private static void readCallFrame(JsonParser json, Node node) {
    for (String name = nextMember(json); name != null; name = nextMember(json)) {
      if (name.equals("lineNumber")) {
        node.line = Math.max(0, json.getValueAsInt(-1) + 1); // here they count from 0
      } else {
        readName(json, name, node);
      }
    }
  }

  private static void readName(JsonParser json, String member, Node node) {
    if (member.equals("functionName")) {
      node.function = json.getValueAsString("");
    } else if (member.equals("url")) {
      node.url = json.getValueAsString("").replaceFirst("^file://", "");
    }
    json.skipChildren();
  }

  /** Moves to the next member's value, and returns its name. Null at the end of the object. */
  private static @Nullable String nextMember(JsonParser json) {
    String name = json.nextName();
    if (name != null) {
      json.nextToken();
    }
    return name;
  }

  private static void readNumbers(JsonParser json, LongArrayList numbers) {
    boolean isList = json.currentToken() == JsonToken.START_ARRAY;
    while (isList && json.nextToken() != JsonToken.END_ARRAY) {
      numbers.add(json.getLongValue());
    }
  }

  private void addSamples() {
    if (nodes.isEmpty()) {
      throw new FootfallException(text.name() + ": is JSON without the nodes of a V8 profile");
    }
    int thread = samples.thread(ImportedSamples.NO_THREAD);
    long time = start;
    for (int i = times.size(); i < deltas.size(); i++) {
      time += deltas.get(i);
      times.add(time);
    }
    if (sampledNodes.isEmpty() || times.isEmpty()) {
      addUntimed(thread);
      return;
    }
    if (times.size() < sampledNodes.size()) {
      throw new FootfallException(
          text.name() + ": has " + times.size() + " times for " + sampledNodes.size() + " samples");
    }
    times.resize(sampledNodes.size());
    for (int i = 0; i < times.size(); i++) {
      times.set(i, Math.clamp(times.get(i), 0, Long.MAX_VALUE / MICROSECOND));
    }
    // V8 may write a sample after a later one. Each lasts until the next, and the last as the mean.
    int[] order = RangeIndex.ascending(times);
    long last = times.get(order[order.length - 1]);
    long mean = order.length == 1 ? end - last : (last - times.get(order[0])) / (order.length - 1);
    int event = samples.event(new Metric("cpu", Metric.NANOSECONDS));
    for (int i = 0; i < order.length; i++) {
      long at = times.get(order[i]);
      long length = i + 1 < order.length ? times.get(order[i + 1]) - at : Math.max(0, mean);
      int stack = stackOf(sampledNodes.get(order[i]));
      samples.add(event, thread, stack, ABSENT, at * MICROSECOND, 1, length * MICROSECOND);
    }
  }

  private void addUntimed(int thread) {
    int event = samples.event(new Metric("cpu", Metric.COUNT));
    for (long id : sampledNodes.toArray()) {
      samples.add(event, thread, stackOf(id), ABSENT, ABSENT, 1, 1);
    }
    for (Node node : nodes.values()) {
      if (sampledNodes.isEmpty() && node.hits > 0) {
        samples.add(event, thread, stackOf(node.id), ABSENT, ABSENT, node.hits, node.hits);
      }
    }
  }

  private int stackOf(long id) {
    Node leaf = node(id);
    if (leaf.stack < 0) {
      IntArrayList path = new IntArrayList();
      for (long at = id; at != NO_NODE; at = parents.getOrDefault(at, NO_NODE)) {
        if (path.size() == StackLimits.MOST_FRAMES) {
          throw new FootfallException(text.name() + ": " + StackLimits.TOO_DEEP);
        }
        Node node = node(at);
        if (at == id || parents.containsKey(at) || !node.function.equals("(root)")) {
          node.location = node.location < 0 ? samples.location(locate(node)) : node.location;
          path.add(node.location);
        }
      }
      leaf.stack = samples.stack(path);
    }
    return leaf.stack;
  }

  private Node node(long id) {
    Node node = nodes.get(id);
    if (node == null) {
      throw new FootfallException(text.name() + ": names node " + id + ", which is missing");
    }
    return node;
  }

  /** Its line is where the function starts. Without it, all anonymous functions would be one. */
  private static Location locate(Node node) {
    if (node.url.isEmpty()) {
      String name = node.function.isEmpty() ? "(anonymous)" : node.function;
      return ImportedFrames.named(node.function.startsWith("(") ? ENGINE : SCRIPTS, name);
    }
    String name =
        node.function.isEmpty()
            ? "(anonymous) " + Text.baseName(node.url) + ":" + node.line
            : node.function;
    return new Location(
        new CodeFile(node.url, null, CodeKind.JIT),
        0,
        List.of(new Frame(name, name, node.url, node.line, false)));
  }
}
