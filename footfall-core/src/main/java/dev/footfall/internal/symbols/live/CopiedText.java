package dev.footfall.internal.symbols.live;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.linux.FileState;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.PinnedFile;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.symbols.RecordedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the text that a process has moved into other memory at the same address, as is done to put
 * it on huge pages. Only the content tells it from a JIT's code in the place of an unloaded
 * library, so memory is compared with the binaries that are still mapped around it. Not
 * thread-safe.
 */
public final class CopiedText implements AutoCloseable {
  /** Addresses that hold the text of {@code binary} from {@code fileOffset} on. */
  public record Copy(long start, long size, LiveMapping binary, long fileOffset) {}

  /** A binary, with the text segments that it would have if it were loaded as one mapping says. */
  private record Layout(LiveMapping binary, long bias, List<Segment> text) {}

  private static final int PAGE = 4096;
  private static final int CHUNK = 64 * PAGE;
  private static final long AT_ENTRY = 9;

  /** Breakpoints and patches may change one byte in so many. */
  private static final int BYTES_PER_CHANGE = 32;

  private final ProcessMemory memory;
  private final ProcessMaps maps;
  private final Map<Long, List<Layout>> layoutsByRegion = new HashMap<>();
  private final Lazy<List<Layout>> program = new Lazy<>(this::layoutOfProgram);

  /** Fails if the process is gone or may not be read. */
  public CopiedText(ProcessMaps maps) {
    this.maps = maps;
    memory = ProcessMemory.open(maps.pid());
  }

  /** The copies in {@code [start, end)}. Fails if the process goes meanwhile. */
  public List<Copy> within(long start, long end) {
    ProcessMaps.Region below = null;
    ProcessMaps.Region above = null;
    for (ProcessMaps.Region region : maps.regions()) {
      if (!region.isFile()) {
        continue;
      }
      if (Long.compareUnsigned(region.end(), start) <= 0) {
        below = region;
      } else if (above == null && Long.compareUnsigned(region.start(), end) >= 0) {
        above = region;
      }
    }
    List<Layout> layouts = new ArrayList<>(layoutsOf(below));
    layouts.addAll(layoutsOf(above));
    layouts.addAll(program.get());
    List<Copy> copies = new ArrayList<>();
    Set<Long> compared = new HashSet<>();
    for (Layout layout : layouts) {
      for (Segment segment : layout.text) {
        long first = layout.bias + segment.address();
        long from = Math.max(start, first & -PAGE);
        long to = Math.min(end, (first + segment.fileSize() + PAGE - 1) & -PAGE);
        if (from < to && compared.add(first)) {
          compare(layout.binary, from, to, segment.offset() + from - first, copies);
        }
      }
    }
    return copies;
  }

  @Override
  public void close() {
    memory.close();
  }

  private List<Layout> layoutsOf(ProcessMaps.@Nullable Region region) {
    if (region == null) {
      return List.of();
    }
    return layoutsByRegion.computeIfAbsent(
        region.start(),
        _ -> {
          LiveMapping binary = LiveMapping.of(maps.pid(), region);
          return layouts(binary, LiveFiles.open(binary, List.of()), elf -> biasesOf(elf, region));
        });
  }

  /** Segments may share a page of the file, so a mapping can stand for more than one. */
  private static List<Long> biasesOf(ElfFile elf, ProcessMaps.Region region) {
    List<Long> biases = new ArrayList<>();
    for (Segment segment : elf.segments()) {
      if (segment.isLoad()
          && region.fileOffset() >= (segment.offset() & -PAGE)
          && region.fileOffset() < segment.offset() + segment.fileSize()) {
        biases.add(region.start() - region.fileOffset() + segment.offset() - segment.address());
      }
    }
    return biases;
  }

  /** A loader may have replaced every mapping of the program, but its entry point still tells. */
  private List<Layout> layoutOfProgram() {
    int task = Tasks.livingThread(maps.pid());
    Path link = LiveFiles.proc(task, "exe");
    FileState state = FileState.of(link);
    byte[] auxv = KernelFiles.bytes(LiveFiles.proc(task, "auxv").toString());
    if (state == null || auxv == null) {
      return List.of();
    }
    try {
      String path = RecordedFile.plainPath(Files.readSymbolicLink(link).toString());
      LiveMapping binary = new LiveMapping(maps.pid(), task, 0, 0, path, state.inode(), null, null);
      return layouts(binary, PinnedFile.at(link), elf -> biasesOf(elf, auxv));
    } catch (IOException _) {
      return List.of();
    }
  }

  private static List<Long> biasesOf(ElfFile elf, byte[] auxv) {
    int width = elf.addressSize();
    Cursor in = Bytes.of("auxv", auxv).withOrder(elf.bytes().order()).cursor(0);
    while (in.remaining() >= 2L * width) {
      long type = in.unsigned(width);
      long value = in.unsigned(width);
      if (type == AT_ENTRY) {
        return List.of(value - elf.entry());
      }
    }
    return List.of();
  }

  private static List<Layout> layouts(
      LiveMapping binary, @Nullable PinnedFile opened, Function<ElfFile, List<Long>> biases) {
    List<Layout> layouts = new ArrayList<>();
    try (PinnedFile file = opened) {
      return file == null
          ? layouts
          : file.read(content -> {
            ElfFile elf = ElfFile.parse(content);
            List<Segment> text = new ArrayList<>(elf.segments());
            text.removeIf(segment -> !segment.isLoad() || !segment.isExecutable());
            biases.apply(elf).forEach(bias -> layouts.add(new Layout(binary, bias, text)));
            return layouts;
          });
    } catch (FootfallException notBinary) {
      return layouts;
    }
  }

  private void compare(LiveMapping binary, long from, long to, long offset, List<Copy> copies) {
    ProcessMaps.Region there = maps.find(from);
    if (there == null || there.inode() == binary.inode()) {
      return;
    }
    try (PinnedFile file = LiveFiles.open(binary, List.of())) {
      if (file == null) {
        return;
      }
      BitSet same = file.read(content -> samePages(content, from, to, offset));
      for (int page = same.nextSetBit(0); page >= 0; ) {
        int end = same.nextClearBit(page);
        long skipped = (long) page * PAGE;
        copies.add(new Copy(from + skipped, (long) (end - page) * PAGE, binary, offset + skipped));
        page = same.nextSetBit(end);
      }
    }
  }

  private BitSet samePages(Bytes file, long from, long to, long offset) {
    BitSet same = new BitSet();
    byte[] loaded = new byte[CHUNK];
    byte[] stored = new byte[CHUNK];
    for (long done = 0; from + done < to; done += CHUNK) {
      int size = memory.readSome(from + done, loaded, 0, (int) Math.min(CHUNK, to - from - done));
      Arrays.fill(stored, file.copyUpTo(offset + done, stored, 0, CHUNK), CHUNK, (byte) 0);
      for (int at = 0; at + PAGE <= size; at += PAGE) {
        same.set((int) ((done + at) / PAGE), isCopy(loaded, stored, at));
      }
    }
    return same;
  }

  /** Zeros do not count: a loader may copy less than a whole page, or not have copied yet. */
  private static boolean isCopy(byte[] loaded, byte[] stored, int at) {
    if (Arrays.equals(loaded, at, at + PAGE, stored, at, at + PAGE)) {
      return true;
    }
    int written = 0;
    int changed = 0;
    for (int i = at; i < at + PAGE; i++) {
      written += loaded[i] != 0 ? 1 : 0;
      changed += loaded[i] != 0 && loaded[i] != stored[i] ? 1 : 0;
    }
    return written > 0 && changed <= written / BYTES_PER_CHANGE;
  }
}
