package dev.footfall.internal.export.viewer;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.CallTree;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.tables.Interner;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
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
  private record Label(String name, String file, String kind, String position, String language)
      implements Comparable<Label> {
    @Override
    public int compareTo(Label other) {
      int order = name.compareTo(other.name);
      order = order != 0 ? order : file.compareTo(other.file);
      order = order != 0 ? order : kind.compareTo(other.kind);
      order = order != 0 ? order : position.compareTo(other.position);
      return order != 0 ? order : language.compareTo(other.language);
    }

    // Written out, because the generated methods are slow until they are compiled.
    @Override
    public int hashCode() {
      return 31 * (31 * name.hashCode() + file.hashCode()) + position.hashCode();
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Label that
          && that.name.equals(name)
          && that.file.equals(file)
          && that.kind.equals(kind)
          && that.position.equals(position)
          && that.language.equals(language);
    }
  }

  private record Labels(boolean lines) implements CallTree.Labeller<Label> {
    @Override
    public Label ofThread(ThreadLabel thread) {
      return new Label(thread.command(), "", "thread", "", "");
    }

    @Override
    public Label ofFrame(CodeFile file, Frame frame) {
      String position = lines ? Objects.requireNonNullElse(frame.shortPosition(), "") : "";
      return new Label(
          frame.function(), file.shortName(), kindOf(file, frame), position, frame.language());
    }

    private static String kindOf(CodeFile file, Frame frame) {
      if (frame.symbol() == null) {
        return "unnamed";
      } else if (frame.inlined()) {
        return "inlined";
      }
      return frame.interpreted() ? "interpreted" : file.kind().name().toLowerCase(Locale.ROOT);
    }
  }

  private final StackProfile profile;
  private final List<Long> baseline;
  private final CallTree<Label> tree;
  private final ByteSink depths = new ByteSink();
  private final ByteSink labels = new ByteSink();
  private final int[] preorder;
  private int nodeCount = 1;

  /** With an empty {@code baseline} unless the profile is the later side of a comparison. */
  ViewerProfile(StackProfile profile, boolean lines, List<Long> baseline) {
    this.profile = profile;
    this.baseline = baseline;
    tree = new CallTree<>(profile, new Labels(lines));
    preorder = new int[tree.size()];
  }

  void write(JsonGenerator json, ViewerSites sites, long lastTime) {
    tree.walk(Label::compareTo, false, this::addNode);
    int[] nodeOfStack = new int[profile.stackCount()];
    Arrays.setAll(nodeOfStack, stack -> preorder[tree.nodeOf(stack)]);
    ViewerCells cells =
        new ViewerCells(profile, nodeOfStack, sites.ofStacks(profile), lastTime, baseline);
    json.writeStartObject()
        .writeStringProperty("event", profile.metric().event())
        .writeStringProperty("unit", profile.metric().unit())
        .writeNumberProperty("period", cells.period)
        .writeNumberProperty("sliceNanos", cells.sliceWidth)
        .writeNumberProperty("sliceCount", cells.sliceCount)
        .writeNumberProperty("untimed", (double) cells.untimed / Math.max(1, profile.totalWeight()))
        .writeNumberProperty("nodeCount", nodeCount)
        .writeNumberProperty("cellCount", cells.cellCount)
        .writeNumberProperty("entryCount", cells.entryCount)
        .writeArrayPropertyStart("threads");
    for (ThreadLabel thread : profile.threads()) {
      json.writeStartArray()
          .writeString(thread.name())
          .writeNumber(thread.pid())
          .writeNumber(thread.tid())
          .writeEndArray();
    }
    Interner<String> words = new Interner<>();
    json.writeEndArray().writeArrayPropertyStart("labels");
    for (Label label : tree.labels()) {
      json.writeString(label.name()).writeNumber(words.intern(label.file()));
      json.writeNumber(words.intern(label.kind())).writeNumber(words.intern(label.position()));
      json.writeNumber(words.intern(label.language()));
    }
    Json.strings(json.writeEndArray(), "words", words.values())
        .writeBinaryProperty("numbers", deflate(cells))
        .writeEndObject();
  }

  private boolean addNode(int node, int depth) {
    preorder[node] = nodeCount++;
    depths.uleb128(depth);
    labels.uleb128(tree.label(node));
    return true;
  }

  private byte[] deflate(ViewerCells cells) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      depths.writeTo(out);
      labels.writeTo(out);
      for (ByteSink column : cells.columns()) {
        column.writeTo(out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }
}
