package dev.footfall.internal.jitdump;

import com.carrotsearch.hppc.ObjectIdentityHashSet;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.jitdump.LiveCode.Placed;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Writes generated code as one ELF file with symbols and DWARF lines, for objdump and gdb. */
public final class JitElf {
  /** Functions that lie closer than this share a section, and the gap is stored as zeros. */
  private static final int MAX_GAP = 1024;

  private static final byte[] GAP = new byte[MAX_GAP];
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
    List<Placed> inPlace = lastOwners.all();
    file.addSections(".text", inPlace);
    file.addSections(".text.replaced", file.relocateReplaced(history, inPlace));
    file.finish(out);
  }

  private List<Placed> relocateReplaced(CodeHistory history, List<Placed> lastOwners) {
    ObjectIdentityHashSet<JitFunction> inPlace =
        new ObjectIdentityHashSet<>(history.functions().size());
    long next = 0;
    for (Placed placed : lastOwners) {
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

  private void addSections(String name, List<Placed> ascending) {
    for (int first = 0, end = 1; end <= ascending.size(); end++) {
      if (end == ascending.size() || !continues(ascending.get(end - 1), ascending.get(end))) {
        addSection(name, ascending.subList(first, end));
        first = end;
      }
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
    int section =
        hasBytes(run.getFirst())
            ? elf.addCode(name, Section.PROGBITS, start, size, out -> writeCode(run, out))
            : elf.addCode(name, Section.NOBITS, start, size, _ -> {});
    for (Placed placed : run) {
      dwarf.add(placed.address(), placed.function());
      elf.addFunction(
          placed.function().name(), section, placed.address(), placed.function().size());
    }
  }

  private static void writeCode(List<Placed> run, OutputStream out) throws IOException {
    long end = run.getFirst().address();
    for (Placed placed : run) {
      Bytes code = placed.function().code();
      out.write(GAP, 0, (int) (placed.address() - end));
      for (long done = 0; done < code.size(); done += PAGE_SIZE) {
        out.write(code.toArray(done, Math.min(PAGE_SIZE, code.size() - done)));
      }
      end = placed.address() + code.size();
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
