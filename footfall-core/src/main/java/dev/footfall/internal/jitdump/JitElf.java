package dev.footfall.internal.jitdump;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.jitdump.LiveCode.Placed;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes generated code as one ELF file with symbols and DWARF lines, for objdump and gdb. */
public final class JitElf {
  /** Functions that lie closer than this share a section, and the gap is stored as zeros. */
  private static final int MAX_GAP = 1024;

  private static final int FUNCTION_ALIGNMENT = 16;
  private static final int PAGE_SIZE = 4096;

  private final JitDump dump;
  private final Diagnostics diagnostics;
  private final ElfWriter elf;
  private final DwarfWriter dwarf;

  private JitElf(JitDump dump, Diagnostics diagnostics) {
    this.dump = dump;
    this.diagnostics = diagnostics;
    DumpMachine target = dump.header().target();
    if (target.machine() == 0) {
      target = new DumpMachine(DumpMachine.host().machine(), target.wordSize());
      diagnostics.note(dump.name() + ": names no known processor, so this machine's is assumed");
    }
    elf = new ElfWriter(target, dump.header().order());
    dwarf = new DwarfWriter(target.wordSize(), dump.header().order());
  }

  /** Writes the code that was live at {@code time}, each function at its address. */
  public static void writeLive(
      CodeHistory history, long time, OutputStream out, Diagnostics diagnostics)
      throws IOException {
    JitElf file = new JitElf(history.dump(), diagnostics);
    file.addSections(".text", history.liveAt(time).all());
    file.finish(out);
  }

  /**
   * Writes every function. An address goes to its last owner, and the functions that were
   * overwritten lie in {@code .text.replaced}, above all others.
   */
  public static void writeAll(CodeHistory history, OutputStream out, Diagnostics diagnostics)
      throws IOException {
    LiveCode lastOwners = new LiveCode();
    for (CodeEvent event : history.events()) {
      if (!(event instanceof CodeEvent.Unloaded)) {
        lastOwners.apply(event);
      }
    }
    JitElf file = new JitElf(history.dump(), diagnostics);
    file.addSections(".text", lastOwners.all());
    file.addSections(".text.replaced", file.relocateReplaced(history, lastOwners));
    file.finish(out);
  }

  private List<Placed> relocateReplaced(CodeHistory history, LiveCode lastOwners) {
    Set<JitFunction> inPlace = new HashSet<>();
    long next = 0;
    for (Placed placed : lastOwners.all()) {
      inPlace.add(placed.function());
      next = roundUp(placed.address() + placed.function().size() + 1, PAGE_SIZE);
    }
    List<Placed> replaced = new ArrayList<>();
    for (CodeEvent event : history.events()) {
      if (inPlace.add(event.function())) {
        replaced.add(new Placed(next, event.function()));
        next = roundUp(next + event.function().size() + 1, FUNCTION_ALIGNMENT);
      }
    }
    if (!replaced.isEmpty()) {
      diagnostics.note(
          dump.name()
              + ": put "
              + Text.count(replaced.size(), "overwritten function")
              + " in .text.replaced, at made-up addresses; --time gives the code of one moment");
    }
    return replaced;
  }

  private void addSections(String name, Collection<Placed> ascending) {
    List<Placed> run = new ArrayList<>();
    for (Placed next : ascending) {
      if (!run.isEmpty() && !continues(run.getLast(), next)) {
        addSection(name, run);
        run.clear();
      }
      run.add(next);
    }
    if (!run.isEmpty()) {
      addSection(name, run);
    }
  }

  private static boolean continues(Placed last, Placed next) {
    long gap = next.address() - last.address() - last.function().size();
    return hasBytes(last) == hasBytes(next) && gap >= 0 && gap < MAX_GAP;
  }

  private static boolean hasBytes(Placed placed) {
    return placed.function().code().size() > 0;
  }

  private void addSection(String name, List<Placed> run) {
    long start = run.getFirst().address();
    long size = run.getLast().address() + run.getLast().function().size() - start;
    boolean stored = hasBytes(run.getFirst());
    if (stored && size > Integer.MAX_VALUE / 2) {
      throw new FootfallException(dump.name() + ": too much code for one file; choose a --time");
    }
    ByteSink content = new ByteSink();
    for (Placed placed : run) {
      if (stored) {
        content.zeros((int) (placed.address() - start) - content.size());
        content.bytes(placed.function().code());
      }
      dwarf.add(placed.address(), placed.function());
    }
    int section =
        elf.addCode(name, stored ? Section.PROGBITS : Section.NOBITS, start, size, content);
    for (Placed placed : run) {
      elf.addFunction(
          placed.function().name(), section, placed.address(), placed.function().size());
    }
  }

  private void finish(OutputStream out) throws IOException {
    dwarf.addSectionsTo(elf);
    elf.writeTo(out);
  }

  private static long roundUp(long address, int alignment) {
    return (address + alignment - 1) & -alignment;
  }
}
