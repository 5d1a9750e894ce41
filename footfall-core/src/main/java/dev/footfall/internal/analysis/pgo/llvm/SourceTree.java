package dev.footfall.internal.analysis.pgo.llvm;

import dev.footfall.internal.analysis.pgo.binary.CodeMap;
import dev.footfall.internal.analysis.pgo.binary.Coverage;
import dev.footfall.internal.dwarf.AddressRange;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.DwarfFrame;
import dev.footfall.internal.dwarf.FrameWalker;
import dev.footfall.internal.model.branches.CallFrame;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.FunctionCounts.Site;
import dev.footfall.internal.tables.PairCounts;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Functions and their inlined calls, in which an instruction finds its site. Not thread-safe. */
final class SourceTree {
  /** Deeper inlining is damage, and would overflow the stack of whoever walks the tree. */
  private static final int MAX_DEPTH = 500;

  private final FrameWalker walker;
  private final Dialect dialect;
  private final Map<String, FunctionCounts> functions = new HashMap<>();

  /**
   * The function of the last site that was found, and the copies inlined in it on the way there.
   */
  private final FunctionCounts[] path = new FunctionCounts[MAX_DEPTH];

  /** For each function on the path, its name in DWARF and the site that it is inlined at. */
  private final @Nullable String[] names = new String[MAX_DEPTH];

  private final @Nullable Site[] callers = new Site[MAX_DEPTH];

  private int depth;
  private int duplication;
  private @Nullable Site current;
  private long siteEnd;

  SourceTree(Dwarf dwarf, Dialect dialect) {
    walker = dwarf.walkFrames();
    this.dialect = dialect;
  }

  Collection<FunctionCounts> functions() {
    return functions.values();
  }

  FunctionCounts function(String name) {
    return functions.computeIfAbsent(name, FunctionCounts::new);
  }

  /** Charges each instruction of a piece of one function to its site. */
  void addCode(AddressRange piece, CodeMap code, Coverage coverage) {
    siteEnd = piece.start();
    code.forEach(
        piece.start(), piece.end(), (at, length) -> addInstruction(at, length, coverage.at(at)));
  }

  private void addInstruction(long address, int length, long count) {
    if (Long.compareUnsigned(address, siteEnd) >= 0) {
      current = siteAt(address);
      siteEnd = walker.sameUntil();
    }
    if (current != null) {
      current.raiseTo(PairCounts.product(count, duplication));
    }
    for (int i = 0; i < depth && count > 0; i++) {
      path[i].addToTotal(PairCounts.product(count, length));
    }
  }

  /** Null if DWARF does not say whose an instruction is, or its function has no place here. */
  @Nullable Site siteAt(long address) {
    List<DwarfFrame> frames = walker.moveTo(address);
    Site site = null;
    depth = 0;
    for (int i = frames.size() - 1; i >= 0 && depth < MAX_DEPTH; i--) {
      DwarfFrame frame = frames.get(i);
      if (frame.function() == null || frame.function().isEmpty()) {
        break;
      }
      if (!enter(frame.function(), site)) {
        return null;
      }
      FunctionCounts function = path[depth++];
      int line = CallFrame.lineOffset(frame.line(), frame.declarationLine());
      site = function.site(line, dialect.discriminator(frame.discriminator()));
      duplication = dialect.duplication(frame.discriminator());
    }
    return site;
  }

  /** Puts a function on the path, unless it has no place here. It is mostly there already. */
  private boolean enter(String dwarfName, @Nullable Site caller) {
    if (Objects.equals(caller, callers[depth]) && dwarfName.equals(names[depth])) {
      return true;
    }
    String name = dialect.canonical(dwarfName);
    if (dialect.isAmbiguous(name)) {
      return false;
    }
    path[depth] = caller == null ? function(name) : caller.inline(name);
    names[depth] = dwarfName;
    callers[depth] = caller;
    return true;
  }

  /** Takes over the lines that another thread counted. */
  void absorb(SourceTree other) {
    for (FunctionCounts theirs : other.functions.values()) {
      FunctionCounts ours = functions.putIfAbsent(theirs.name(), theirs);
      if (ours != null) {
        ours.absorbLines(theirs);
      }
    }
  }
}
