package dev.footfall.internal.dwarf.cfi;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.parallel.Lazy;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The call-frame information of one ELF file. No method throws. Thread-safe. */
public final class CallFrames {
  private static final String DEBUG_FRAME = ".debug_frame";

  private final ElfFile elf;
  private final Diagnostics diagnostics;
  private final FrameTable ehFrame;
  private final Lazy<FrameTable> debugFrame;

  /**
   * @param debugFile asked only for an address that {@code .eh_frame} does not cover
   */
  public CallFrames(ElfFile elf, Supplier<@Nullable ElfFile> debugFile, Diagnostics diagnostics) {
    this.elf = elf;
    this.diagnostics = diagnostics;
    ehFrame = readEhFrame();
    debugFrame =
        new Lazy<>(
            () -> readDebugFrame(elf.storedSection(DEBUG_FRAME) != null ? elf : debugFile.get()));
  }

  /** The entry that covers a link-time address. */
  public @Nullable Fde find(long address) {
    Fde fde = ehFrame.find(address);
    return fde != null ? fde : debugFrame.get().find(address);
  }

  /** The entries of {@code .eh_frame}, or else of {@code .debug_frame}, in order of address. */
  public List<Fde> all() {
    return ehFrame.all().isEmpty() ? debugFrame.get().all() : ehFrame.all();
  }

  /** The calls in an entry's code that have a landing pad. */
  public List<ExceptionTable.CallSite> callSites(Fde fde) {
    try {
      return fde.lsda() == 0 ? List.of() : ExceptionTable.callSites(fde, at(fde.lsda()));
    } catch (FootfallException e) {
      diagnostics.damage(
          elf.name() + ": some exception tables are unreadable, so landing pads are missing");
      return List.of();
    }
  }

  private FrameTable readEhFrame() {
    EhFrameHeader header = readHeader();
    Section section = elf.storedSection(".eh_frame");
    PlacedBytes content = placed(Bytes.EMPTY, 0);
    try {
      // The pointers of an object file mean nothing until they are relocated.
      if (section != null && elf.type() != ElfFile.RELOCATABLE) {
        content = placed(elf.content(section), section.address());
      } else if (header != null) {
        content = at(header.ehFrameAddress());
      }
    } catch (FootfallException e) {
      diagnostics.damage(e.getMessage() + "; .eh_frame is lost");
    }
    return FrameTable.ofEhFrame(content, content.bytes().size() == 0 ? null : header, diagnostics);
  }

  private @Nullable EhFrameHeader readHeader() {
    for (Segment segment : elf.segments()) {
      if (segment.type() == Segment.GNU_EH_FRAME && !elf.isDebugOnly()) {
        try {
          return new EhFrameHeader(at(segment.address()));
        } catch (FootfallException e) {
          diagnostics.damage(e.getMessage() + "; .eh_frame_hdr is not used");
        }
      }
    }
    return null;
  }

  private FrameTable readDebugFrame(@Nullable ElfFile file) {
    Bytes content = Bytes.EMPTY;
    try {
      if (file != null && file.type() != ElfFile.RELOCATABLE) {
        content = file.content(DEBUG_FRAME);
      }
    } catch (FootfallException e) {
      diagnostics.damage(e.getMessage() + "; .debug_frame is lost");
    }
    return FrameTable.ofDebugFrame(placed(content, 0), diagnostics);
  }

  private PlacedBytes at(long address) {
    return placed(elf.contentAt(address), address);
  }

  private PlacedBytes placed(Bytes bytes, long address) {
    return new PlacedBytes(bytes, address, elf.addressSize());
  }
}
