package dev.footfall.internal.symbols.live;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.symbols.BuildIds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts together what a process has loaded of a binary, for one whose file cannot be opened, as when
 * an ordinary user meets a deleted library. The image has the code, the unwind tables, the build id
 * and the exported symbols, but no section table and so no other symbols.
 */
public final class LoadedImage {
  private static final int MAX_SIZE = 256 << 20;
  private static final int HEADERS_SIZE = 4096;
  private static final int PAGE_MASK = -4096;

  /** The tags of the tables that are read: hash, string, symbol and GNU hash. */
  private static final Set<Long> TABLE_TAGS = Set.of(4L, 5L, 6L, 0x6ffffef5L);

  private LoadedImage() {}

  /** Null if the mapping is gone, may not be read, or is of no ELF file. */
  public static byte @Nullable [] of(LiveMapping mapping) {
    try (ProcessMemory memory = ProcessMemory.open(mapping.pid())) {
      ProcessMaps.Region header = headerOf(ProcessMaps.read(mapping.pid()), mapping);
      byte[] image = header == null ? null : read(memory, header.start());
      String buildId = mapping.buildId();
      return image == null
              || (buildId != null
                  && !BuildIds.matches(buildId, ElfFile.parse(Bytes.of("", image)).buildId()))
          ? null
          : image;
    } catch (FootfallException _) {
      return null;
    }
  }

  /** Whether the process still has the mapping, and its memory shows that it is no ELF file. */
  public static boolean isOfNoBinary(LiveMapping mapping) {
    try (ProcessMemory memory = ProcessMemory.open(mapping.pid())) {
      ProcessMaps maps = ProcessMaps.read(mapping.pid());
      ProcessMaps.Region code = maps.find(mapping.start());
      ProcessMaps.Region header = headerOf(maps, mapping);
      return header == null
          ? code != null && LiveFiles.isOf(code, mapping)
          : !ElfFile.isElf(memory.bytes(header.start(), Integer.BYTES));
    } catch (FootfallException _) {
      return false;
    }
  }

  /** The first of the file's mappings that lead up to the given one without another between. */
  private static ProcessMaps.@Nullable Region headerOf(ProcessMaps maps, LiveMapping mapping) {
    ProcessMaps.Region code = maps.find(mapping.start());
    if (code == null || !LiveFiles.isOf(code, mapping)) {
      return null;
    }
    ProcessMaps.Region header = null;
    for (ProcessMaps.Region region : maps.regions().reversed()) {
      if (Long.compareUnsigned(region.start(), code.start()) > 0) {
        continue;
      }
      if (region.inode() == code.inode() && region.fileOffset() == 0) {
        header = region;
      } else if (header != null || (region.isFile() && region.inode() != code.inode())) {
        break;
      }
    }
    return header;
  }

  private static byte @Nullable [] read(ProcessMemory memory, long base) {
    byte[] headers = memory.read(base, HEADERS_SIZE);
    if (!ElfFile.isElf(Bytes.of("", headers))) {
      return null;
    }
    dropSectionTable(headers);
    ElfFile elf = ElfFile.parse(Bytes.of("", headers));
    List<Segment> loads = new ArrayList<>(elf.segments());
    loads.removeIf(segment -> !segment.isLoad());
    long size = 0;
    for (Segment load : loads) {
      if (Long.compareUnsigned(load.offset() | load.fileSize(), MAX_SIZE) > 0) {
        return null;
      }
      size = Math.max(size, load.offset() + load.fileSize());
    }
    if (size == 0) {
      return null;
    }
    long bias = base - (loads.getFirst().address() & PAGE_MASK);
    byte[] image = new byte[(int) Math.max(size, HEADERS_SIZE)];
    for (Segment segment : elf.segments()) {
      // What the process has written is its secret, and no part of the file.
      boolean wanted = segment.isLoad() ? !segment.isWritable() : segment.type() == Segment.DYNAMIC;
      if (wanted && Bytes.of("", image).contains(segment.offset(), segment.fileSize())) {
        byte[] content = memory.read(bias + segment.address(), (int) segment.fileSize());
        if (segment.type() == Segment.DYNAMIC) {
          undoRelocation(content, elf, bias);
        }
        System.arraycopy(content, 0, image, (int) segment.offset(), content.length);
      }
    }
    dropSectionTable(image);
    return image;
  }

  /** Clears e_shoff, e_shnum and e_shstrndx. */
  private static void dropSectionTable(byte[] image) {
    boolean wide = image[4] == 2;
    Arrays.fill(image, wide ? 40 : 32, wide ? 48 : 36, (byte) 0);
    Arrays.fill(image, wide ? 60 : 48, wide ? 64 : 52, (byte) 0);
  }

  /** glibc turns the dynamic segment's link addresses into run-time ones; musl does not. */
  private static void undoRelocation(byte[] dynamic, ElfFile elf, long bias) {
    int width = elf.addressSize();
    Cursor in = Bytes.of("", dynamic).withOrder(elf.bytes().order()).cursor(0);
    ByteSink out = new ByteSink(elf.bytes().order());
    while (in.remaining() >= 2L * width) {
      long tag = in.unsigned(width);
      long value = in.unsigned(width);
      boolean moved = TABLE_TAGS.contains(tag) && Long.compareUnsigned(value, bias) >= 0;
      out.unsigned(tag, width).unsigned(moved ? value - bias : value, width);
    }
    System.arraycopy(out.toArray(), 0, dynamic, 0, out.size());
  }
}
