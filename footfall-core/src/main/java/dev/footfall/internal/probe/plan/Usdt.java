package dev.footfall.internal.probe.plan;

import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Note;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.model.Glob;
import java.util.ArrayList;
import java.util.List;

/**
 * One site of a statically defined probe, from its {@code stapsdt} note.
 *
 * @param semaphore the link-time address of the counter that turns it on, or 0
 */
record Usdt(String provider, String name, long address, long semaphore, List<String> operands) {
  private static final int NOTE_TYPE = 3;

  static List<Usdt> allIn(ElfFile elf) {
    Section base = elf.section(".stapsdt.base");
    List<Usdt> all = new ArrayList<>();
    for (Note note : elf.notes()) {
      if (note.owner().equals("stapsdt") && note.type() == NOTE_TYPE) {
        Cursor in = note.description().cursor(0);
        long address = in.u64();
        long notedBase = in.u64();
        long semaphore = in.u64();
        // A tool that moves code after the link leaves the notes as they were.
        long moved = base == null || notedBase == 0 ? 0 : base.address() - notedBase;
        if (address != 0) {
          all.add(
              new Usdt(
                  in.cString(),
                  in.cString(),
                  address + moved,
                  semaphore == 0 ? 0 : semaphore + moved,
                  split(in.cString())));
        }
      }
    }
    return all;
  }

  String fullName() {
    return provider + ":" + name;
  }

  /** Takes {@code NAME} or {@code PROVIDER:NAME}, or a glob of either. */
  boolean matches(String pattern) {
    return Glob.matches(pattern, pattern.contains(":") ? fullName() : name);
  }

  /** AArch64 has spaces within an operand too, after a comma. */
  private static List<String> split(String operands) {
    return operands.isBlank() ? List.of() : List.of(operands.strip().split("(?<![, ]) +", -1));
  }
}
