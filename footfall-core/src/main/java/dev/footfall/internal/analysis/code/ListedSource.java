package dev.footfall.internal.analysis.code;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.code.ListedLine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds the frames of one listing's instructions, and the text of their lines. */
final class ListedSource {
  /** Of the lines whose files were found. */
  final Map<ListedLine, String> texts = new HashMap<>();

  private final CodeSpace space;
  private final @Nullable SourceFiles files;
  private final UnaryOperator<String> demangler;
  private final Diagnostics diagnostics;
  private LongFunction<List<SourceFrame>> reader;
  private List<SourceFrame> lastRead = List.of();
  private List<SourceFrame> lastShown = List.of();

  ListedSource(
      CodeSpace space,
      @Nullable SourceFiles files,
      UnaryOperator<String> demangler,
      Diagnostics diagnostics) {
    this.space = space;
    this.files = files;
    this.demangler = demangler;
    this.diagnostics = diagnostics;
    reader = space::frames;
  }

  void beginPart(long address) {
    reader = space.framesFrom(address);
  }

  /** With demangled names. Neighbours mostly have the same frames, and then share one list. */
  List<SourceFrame> framesAt(long address) {
    List<SourceFrame> frames = reader.apply(address);
    if (frames.size() == 1 && frames.get(0).file() == null) {
      return List.of();
    }
    if (!frames.equals(lastRead)) {
      lastShown = shown(frames);
      readText(frames, address);
    }
    lastRead = frames;
    return lastShown;
  }

  /** The outer frames are mostly those of the last instruction. */
  private List<SourceFrame> shown(List<SourceFrame> frames) {
    List<SourceFrame> shown = new ArrayList<>(frames.size());
    for (int i = 0, before = lastRead.size() - frames.size(); i < frames.size(); i++, before++) {
      SourceFrame frame = frames.get(i);
      boolean isSameFunction =
          before >= 0 && lastRead.get(before).function().equals(frame.function());
      String name =
          isSameFunction ? lastShown.get(before).function() : demangler.apply(frame.function());
      shown.add(new SourceFrame(name, frame.file(), frame.line(), frame.inlined()));
    }
    return shown;
  }

  private void readText(List<SourceFrame> frames, long address) {
    ListedLine line = files == null ? null : ListedLine.of(frames);
    if (files != null && line != null && !texts.containsKey(line)) {
      String text = files.textOf(line, space, address, diagnostics);
      if (text != null) {
        texts.put(line, text);
      }
    }
  }
}
