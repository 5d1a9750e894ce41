package dev.footfall.internal.runtime.v8;

import dev.footfall.internal.runtime.named.FrameKind;
import dev.footfall.internal.runtime.named.NamedFrames;

/** A function of the source, which all its closures and compiled versions share. */
final class JsFunction {
  private final String title;
  private final Script script;
  private final int start;
  private final int end;

  /** It lies between two characters' offsets in its script. */
  JsFunction(String name, Script script, int start, int end) {
    this.title =
        V8Names.ofFunction(name, script.name, script.lineOf(start), script.columnOf(start));
    this.script = script;
    this.start = start;
    this.end = end;
  }

  /** The address of its frame at a position. One outside it stands for its first line. */
  long frameAt(long position, FrameKind kind, NamedFrames frames) {
    int character = PositionTable.characterOf(position);
    int line = script.lineOf(character >= start && character <= end ? character : start);
    return frames.addressOf(title, script.name.isEmpty() ? null : script.name, line, kind);
  }
}
