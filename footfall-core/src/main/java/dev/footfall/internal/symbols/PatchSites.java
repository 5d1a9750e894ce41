package dev.footfall.internal.symbols;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.tables.RangeIndex;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * The instructions of an x86-64 vmlinux that the kernel may rewrite, as it boots or later. The file
 * lists them in tables whose entries start with the instruction's address.
 */
public final class PatchSites {
  /** An entry's size, and whether it holds the address itself or a 32-bit distance to it. */
  private record Layout(int size, boolean isAbsolute) {}

  private static final Layout DISTANCE = new Layout(4, false);

  /** What a static key or an untraced function has in place of a jump or a call. */
  private static final List<String> PLACEHOLDERS = List.of("0f1f440000", "6690");

  private final Binary vmlinux;
  private final RangeIndex text;
  private final LongArrayList found = new LongArrayList();
  private final long[] sites;
  private final long trampolinesStart;
  private final long trampolinesEnd;
  private final boolean listsStaticKeys;

  private PatchSites(Binary vmlinux) {
    this.vmlinux = vmlinux;
    RangeIndex.Builder code = new RangeIndex.Builder();
    vmlinux.elf().sections().stream()
        .filter(Section::isExecutable)
        .forEach(each -> code.add(each.address(), each.address() + each.size(), 0));
    text = code.build();
    // The entries of some tables have changed size between releases.
    addSection(
        ".altinstructions", new Layout(14, false), new Layout(12, false), new Layout(13, false));
    addSection(".parainstructions", new Layout(16, true));
    for (String name : List.of(".retpoline_sites", ".return_sites", ".call_sites", ".cfi_sites")) {
      addSection(name, DISTANCE);
    }
    listsStaticKeys = addTable("__jump_table", new Layout(16, false), new Layout(24, true));
    addTable("mcount_loc", new Layout(8, true));
    addTable("static_call_sites", new Layout(8, false));
    trampolinesStart = vmlinux.addressOf("__static_call_text_start");
    trampolinesEnd = vmlinux.addressOf("__static_call_text_end");
    sites = found.toArray();
    Arrays.sort(sites);
  }

  /** Empty unless the binary is a kernel: one that is linked for the upper half of memory. */
  public static Optional<PatchSites> ofKernel(Binary binary) {
    Section text = binary.elf().section(".text");
    return text != null && text.address() < 0
        ? Optional.of(new PatchSites(binary))
        : Optional.empty();
  }

  /** Whether the kernel may have rewritten the instruction of {@code length} bytes in the file. */
  public boolean includes(long linkAddress, int length) {
    int index = Arrays.binarySearch(sites, linkAddress);
    return index >= 0
        || (~index < sites.length && sites[~index] - linkAddress < length)
        || (linkAddress >= trampolinesStart && linkAddress < trampolinesEnd)
        || (!listsStaticKeys && isPlaceholder(linkAddress, length));
  }

  private boolean isPlaceholder(long linkAddress, int length) {
    Bytes code = vmlinux.elf().contentAt(linkAddress);
    return code.contains(0, length)
        && PLACEHOLDERS.contains(HexFormat.of().formatHex(code.toArray(0, length)));
  }

  private void addSection(String name, Layout... layouts) {
    Section section = vmlinux.elf().section(name);
    if (section != null) {
      add(section.address(), vmlinux.elf().content(section), layouts);
    }
  }

  /** A table that the linker merged into another section, between two symbols. */
  private boolean addTable(String name, Layout... layouts) {
    long start = vmlinux.addressOf("__start_" + name);
    long size = vmlinux.addressOf("__stop_" + name) - start;
    Bytes rest = vmlinux.elf().contentAt(start);
    boolean isThere = start != -1 && rest.contains(0, size);
    if (isThere) {
      add(start, rest.slice(0, size), layouts);
    }
    return isThere;
  }

  /** Reads a table in the layout under which most of it points into code. */
  private void add(long address, Bytes table, Layout... layouts) {
    LongArrayList best = new LongArrayList();
    for (Layout layout : layouts) {
      LongArrayList read = new LongArrayList();
      for (long at = 0; table.contains(at, layout.size); at += layout.size) {
        long site = layout.isAbsolute ? table.u64(at) : address + at + table.i32(at);
        if (text.find(site) != RangeIndex.NONE) {
          read.add(site);
        }
      }
      best = read.size() > best.size() ? read : best;
    }
    found.addAll(best);
  }
}
