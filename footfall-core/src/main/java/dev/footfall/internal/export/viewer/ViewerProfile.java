package dev.footfall.internal.export.viewer;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.CallTree;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.SampleTimes;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.tables.Interner;
import dev.footfall.internal.tables.RangeIndex;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.DeflaterOutputStream;
import tools.jackson.core.JsonGenerator;

/**
 * Packs one event for the viewer. Names stay readable JSON. The numbers, which are most of it, go
 * in columns of variable-length integers, deflated together; {@code viewer/payload.js} unpacks
 * them.
 */
final class ViewerProfile {
  private record Label(String name, String file, String kind, String position) {}

  private record Labels(boolean lines) implements CallTree.Labeller<Label> {
    @Override
    public Label ofThread(ThreadLabel thread) {
      return new Label(thread.command(), "", "thread", "");
    }

    @Override
    public Label ofFrame(CodeFile file, Frame frame) {
      String kind = frame.inlined() ? "inlined" : file.kind().name().toLowerCase(Locale.ROOT);
      String position = lines ? Objects.requireNonNullElse(frame.shortPosition(), "") : "";
      return new Label(
          frame.function(), file.shortName(), frame.symbol() == null ? "unnamed" : kind, position);
    }
  }

  private static final Comparator<Label> ORDER =
      Comparator.comparing(Label::name)
          .thenComparing(Label::file)
          .thenComparing(Label::kind)
          .thenComparing(Label::position);

  private final StackProfile profile;
  private final List<Long> baseline;
  private final CallTree<Label> tree;
  private final SampleTimes entries;
  private final long sliceWidth;
  private final long period;
  private final ByteSink depths = new ByteSink();
  private final ByteSink labels = new ByteSink();
  private final ByteSink cellNodes = new ByteSink();
  private final ByteSink cellThreads = new ByteSink();
  private final ByteSink cellLengths = new ByteSink();
  private final ByteSink cellBaselines = new ByteSink();
  private final ByteSink slices = new ByteSink();
  private final ByteSink samples = new ByteSink();
  private final ByteSink residuals = new ByteSink();
  private final int[] preorder;
  private int nodeCount = 1;
  private int cellCount;
  private int entryCount;

  /** With an empty {@code baseline} unless the profile is the later side of a comparison. */
  ViewerProfile(StackProfile profile, boolean lines, List<Long> baseline) {
    this.profile = profile;
    this.baseline = baseline;
    tree = new CallTree<>(profile, new Labels(lines));
    preorder = new int[tree.size()];
    entries = profile.times().size() > 0 ? profile.times() : allAtOnce(profile);
    sliceWidth = SampleTimes.sliceWidth(lastTime());
    period = profile.totalWeight() / Math.max(1, profile.totalSamples());
  }

  void write(JsonGenerator json) {
    tree.walk(ORDER, false, this::addNode);
    addCells();
    json.writeStartObject()
        .writeStringProperty("event", profile.metric().event())
        .writeStringProperty("unit", profile.metric().unit())
        .writeNumberProperty("period", period)
        .writeNumberProperty("sliceNanos", sliceWidth)
        .writeNumberProperty("sliceCount", lastTime() / sliceWidth + 1)
        .writeNumberProperty("nodeCount", nodeCount)
        .writeNumberProperty("cellCount", cellCount)
        .writeNumberProperty("entryCount", entryCount)
        .writeArrayPropertyStart("threads");
    for (ThreadLabel thread : profile.threads()) {
      json.writeStartArray()
          .writeString(thread.command())
          .writeNumber(thread.pid())
          .writeNumber(thread.tid())
          .writeEndArray();
    }
    Interner<String> words = new Interner<>();
    json.writeEndArray().writeArrayPropertyStart("labels");
    for (Label label : tree.labels()) {
      json.writeString(label.name()).writeNumber(words.intern(label.file()));
      json.writeNumber(words.intern(label.kind())).writeNumber(words.intern(label.position()));
    }
    Json.strings(json.writeEndArray(), "words", words.values())
        .writeBinaryProperty("numbers", deflate())
        .writeEndObject();
  }

  private static SampleTimes allAtOnce(StackProfile profile) {
    SampleTimes times = new SampleTimes();
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      times.add(0, stack, profile.samples(stack), profile.weight(stack));
    }
    return times;
  }

  private long lastTime() {
    return entries.size() == 0 ? 0 : entries.time(entries.size() - 1);
  }

  private boolean addNode(int node, int depth) {
    preorder[node] = nodeCount++;
    depths.uleb128(depth);
    labels.uleb128(tree.label(node));
    return true;
  }

  /** A cell is a node in one thread. It has one entry for each slice in which it was sampled. */
  private void addCells() {
    LongArrayList keys = new LongArrayList(entries.size());
    keys.resize(entries.size());
    long[] cells = keys.buffer;
    for (int entry = 0; entry < entries.size(); entry++) {
      int stack = entries.stack(entry);
      cells[entry] = (long) preorder[tree.nodeOf(stack)] << 32 | profile.thread(stack);
    }
    int[] order = RangeIndex.ascending(keys);
    long previousNode = 0;
    for (int start = 0, end = 0; start < order.length; start = end, cellCount++) {
      long cell = cells[order[start]];
      while (end < order.length && cells[order[end]] == cell) {
        end++;
      }
      cellNodes.uleb128((cell >>> 32) - previousNode);
      cellThreads.uleb128(profile.thread(entries.stack(order[start])));
      addEntries(order, start, end);
      previousNode = cell >>> 32;
    }
  }

  private void addEntries(int[] order, int start, int end) {
    int firstEntry = entryCount;
    long previousSlice = 0;
    long earlierWeight = 0;
    for (int i = start; i < end; entryCount++) {
      long slice = entries.time(order[i]) / sliceWidth;
      long count = 0;
      long weight = 0;
      for (; i < end && entries.time(order[i]) / sliceWidth == slice; i++) {
        count += entries.samples(order[i]);
        weight += entries.weight(order[i]);
        earlierWeight += baseline.isEmpty() ? 0 : baseline.get(entries.stack(order[i]));
      }
      long residual = weight - count * period;
      slices.uleb128(slice - previousSlice);
      samples.uleb128(count);
      residuals.uleb128(residual << 1 ^ residual >> 63);
      previousSlice = slice;
    }
    cellLengths.uleb128(entryCount - firstEntry);
    cellBaselines.uleb128(earlierWeight);
  }

  private byte[] deflate() {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      for (ByteSink column :
          List.of(
              depths,
              labels,
              cellNodes,
              cellThreads,
              cellLengths,
              cellBaselines,
              slices,
              samples,
              residuals)) {
        column.writeTo(out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }
}
