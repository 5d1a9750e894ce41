package dev.footfall.internal.runtime.v8;

import dev.footfall.internal.runtime.StaleException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** The scripts of one process. V8 finds lines only on demand, so each source is read once. */
final class Scripts {
  private static final int LONGEST_SOURCE = 256 << 20;
  private static final int MOST_LINES = 4 << 20;

  /** What a script costs beside its lines, in lines. */
  private static final int OVERHEAD = 256;

  /** In node 20, a debugged function leads to its script through its debug information. */
  private static final int SCRIPT_OF_DEBUG_INFO = 24;

  private final Heap heap;
  private final V8Layout layout;

  /** By id, length and name, since a script moves. The least recently used is first. */
  private final SequencedMap<String, Script> known = new LinkedHashMap<>();

  private int lines;

  Scripts(Heap heap) {
    this.heap = heap;
    layout = heap.layout;
  }

  /** The script that a function's field leads to. */
  long find(long field) {
    return heap.typeOf(field) == layout.debugInfoType
        ? heap.field(field, SCRIPT_OF_DEBUG_INFO)
        : field;
  }

  /** The number that no other script of its thread has had. */
  int idOf(long script) {
    return idOf(header(script));
  }

  Script read(long address) {
    ByteBuffer header = header(address);
    String name = HeapStrings.nameIn(heap, address, layout.scriptName);
    long source = header.getLong(layout.scriptSource);
    int length = HeapStrings.lengthOf(heap, source);
    String key = String.join(" ", Integer.toString(idOf(header)), Integer.toString(length), name);
    Script script = known.get(key);
    if (script == null) {
      int firstLine = Heap.smallInteger(header.getLong(layout.scriptName + Heap.WORD));
      int firstColumn = Heap.smallInteger(header.getLong(layout.scriptName + 2 * Heap.WORD));
      script = new Script(name, firstLine, firstColumn, lineStarts(source, length));
      Heap.require(heap.field(address, layout.scriptSource) == source);
      lines += script.lineCount() + OVERHEAD;
      while (lines > MOST_LINES && !known.isEmpty()) {
        lines -= known.pollFirstEntry().getValue().lineCount() + OVERHEAD;
      }
    }
    known.putLast(key, script);
    return script;
  }

  private int[] lineStarts(long source, int length) {
    if (length < 0 || length > LONGEST_SOURCE) {
      return new int[0];
    }
    try {
      Script.Lines found = new Script.Lines();
      HeapStrings.read(heap, source, length, found::add);
      return found.starts();
    } catch (StaleException unreadable) {
      return new int[0];
    }
  }

  private ByteBuffer header(long script) {
    return heap.object(script, layout.scriptLineEnds + 2 * Heap.WORD, layout.scriptType);
  }

  private int idOf(ByteBuffer header) {
    return Heap.smallInteger(header.getLong(layout.scriptLineEnds + Heap.WORD));
  }
}
