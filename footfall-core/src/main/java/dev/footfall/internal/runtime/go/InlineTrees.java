package dev.footfall.internal.runtime.go;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.model.SourceFrame;
import java.util.ArrayList;
import java.util.List;

/** The calls that were inlined into each function. Damage is a {@code MalformedException}. */
final class InlineTrees {
  /** New versions of Go add words to the module's data, and do not change the table's magic. */
  private static final int CANDIDATES = 8;

  private static final int FUNCTIONS_TO_CHECK = 16;
  private static final int DEEPEST = 1024;

  // From an inlined call's name.
  private static final int CALL_SITE = 4;
  private static final int START_LINE = 8;

  private final PcTables tables;
  private final Bytes data;

  private InlineTrees(PcTables tables, Bytes data) {
    this.tables = tables;
    this.data = data;
  }

  /** If no word of the module leads to the trees, every function seems to have none. */
  static InlineTrees of(ElfFile file, ModuleData module, PcTables tables) {
    for (int i = 0; i < CANDIDATES; i++) {
      Bytes data = file.contentAt(module.word(tables.layout.dataBaseWord + i));
      InlineTrees trees = new InlineTrees(tables, data);
      if (data.size() > 0 && trees.fit()) {
        return trees;
      }
    }
    return new InlineTrees(tables, Bytes.EMPTY);
  }

  boolean wereFound() {
    return data.size() > 0;
  }

  private boolean fit() {
    for (int i = 0, checked = 0; i < tables.count && checked < FUNCTIONS_TO_CHECK; i++) {
      GoFunction function = tables.function(i);
      int call = function.lastInlinedCall();
      if (call >= 0 && function.inlineTree() != GoFunction.NO_INLINE_TREE) {
        long name = nameField(function, call);
        if (!data.contains(name, START_LINE)
            || !tables.startsName(data.u32(name))
            || data.u32(name + CALL_SITE) >= function.size()) {
          return false;
        }
        checked++;
      }
    }
    return true;
  }

  /** Innermost first. A call site is an instruction that has the call's own file and line. */
  List<SourceFrame> frames(GoFunction function, long address) {
    List<SourceFrame> frames = new ArrayList<>();
    boolean hasTree = wereFound() && function.inlineTree() != GoFunction.NO_INLINE_TREE;
    long at = address;
    int call = hasTree ? function.inlinedCallAt(at) : PcTables.NO_VALUE;
    for (; call >= 0; call = function.inlinedCallAt(at)) {
      long name = nameField(function, call);
      if (frames.size() == DEEPEST) {
        throw data.malformed(name, "an inlined call is its own caller");
      }
      int startLine = tables.layout.hasStartLines() ? Math.max(0, data.i32(name + START_LINE)) : 0;
      frames.add(
          new SourceFrame(
              tables.name(data.u32(name)),
              function.fileAt(at),
              function.lineAt(at),
              true,
              startLine));
      at = function.entry + data.u32(name + CALL_SITE);
    }
    frames.add(
        new SourceFrame(
            function.name(),
            function.fileAt(at),
            function.lineAt(at),
            false,
            function.startLine()));
    return frames;
  }

  private long nameField(GoFunction function, int call) {
    return function.inlineTree()
        + (long) call * tables.layout.inlinedCallSize
        + tables.layout.inlinedName;
  }
}
