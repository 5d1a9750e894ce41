package dev.footfall.internal.flow.graph;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.dwarf.cfi.ExceptionTable.CallSite;
import dev.footfall.internal.dwarf.cfi.Fde;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.SourceWalker;
import dev.footfall.internal.symbols.Symbol;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One process of a {@link CodeImage} at one moment: the memory around a function, and all that is
 * known about it. Files, JIT dumps and running processes all take this form. Thread-safe.
 */
public final class CodeSpace {
  private static final int ONLY_PROCESS = 0;

  /** An address that lies in an ELF file, with its link-time address. */
  private record Linked(Binary binary, long address, long bias) {}

  private final CodeImage image;
  private final int pid;
  private final long time;
  private final Isa isa;
  private final Diagnostics diagnostics;
  private final Map<Binary, Slots> slots = new ConcurrentHashMap<>();
  private final NavigableMap<Long, Function> defined =
      new ConcurrentSkipListMap<>(Long::compareUnsigned);
  private volatile GraphBuilder graphs;

  /** Enough for the segments of a file. A race only loses one, since they are immutable. */
  private final @Nullable Span[] recentSpans = new Span[6];

  public CodeSpace(CodeImage image, int pid, long time, Isa isa, Diagnostics diagnostics) {
    this.image = image;
    this.pid = pid;
    this.time = time;
    this.isa = isa;
    this.diagnostics = diagnostics;
    graphs = new GraphBuilder(this);
  }

  /** A space that holds just these mappings. */
  public static CodeSpace of(List<Mapping> mappings, Isa isa, Diagnostics diagnostics) {
    CodeImageBuilder image = new CodeImageBuilder();
    for (Mapping mapping : mappings) {
      image.map(ONLY_PROCESS, CodeImage.ALWAYS, mapping);
    }
    return new CodeSpace(image.build(), ONLY_PROCESS, 0, isa, diagnostics);
  }

  /** A file at its link-time addresses. Fails if its instruction set cannot be decoded. */
  public static CodeSpace of(Binary binary, Diagnostics diagnostics) {
    ElfFile elf = binary.elf();
    Isa isa = Isa.ofElfMachine(elf.machine());
    if (isa == null) {
      throw unsupported(elf.name(), "ELF machine " + elf.machine());
    }
    CodeObject code = new MappedFile(binary);
    List<Mapping> mappings = new ArrayList<>();
    for (Segment segment : elf.segments()) {
      if (segment.isLoad()) {
        mappings.add(
            Mapping.of(
                segment.address(),
                segment.fileSize(),
                code,
                segment.offset(),
                segment.isExecutable()));
      }
    }
    for (Section section : elf.segments().isEmpty() ? elf.sections() : List.<Section>of()) {
      if (section.isExecutable() && section.hasContent()) {
        mappings.add(Mapping.of(section.address(), section.size(), code, section.offset(), true));
      }
    }
    return of(mappings, isa, diagnostics);
  }

  public Isa isa() {
    return isa;
  }

  /**
   * Follows the branches from a function's first byte.
   *
   * @param executed addresses that are known to have run. One that the branches do not lead to
   *     starts a block.
   * @throws FootfallException if none of the function can be read
   */
  public ControlFlowGraph graphOf(Function function, long... executed) {
    return graphs.build(function, executed);
  }

  /** Every mapping that any process of the image ever had. */
  public List<Mapping> mappings() {
    return image.mappings();
  }

  /** The error, to be thrown, for code of a processor that cannot be decoded. */
  public static FootfallException unsupported(String origin, String processor) {
    return new FootfallException(
        origin
            + ": code for "
            + Text.printable(processor)
            + " cannot be disassembled; only x86 and AArch64 can");
  }

  /** Adds a function, which hides whatever else is known at its addresses. */
  public void define(Function function) {
    defined.put(function.address(), function);
    graphs = new GraphBuilder(this); // What was learnt about callees may no longer hold.
  }

  /** Copies up to {@code length} bytes, and returns how many there were. */
  public int read(long address, byte[] target, int at, int length) {
    return image.read(pid, time, address, target, at, length);
  }

  public @Nullable Mapping mappingAt(long address) {
    for (Span known : recentSpans) {
      if (known != null && known.holds(time, address)) {
        return known.mapping();
      }
    }
    Span span = image.resolve(pid, time, address);
    System.arraycopy(recentSpans, 0, recentSpans, 1, recentSpans.length - 1);
    recentSpans[0] = span;
    return span.mapping();
  }

  /** The function that holds an address, going by symbols and then by call-frame information. */
  public @Nullable Function functionAt(long address) {
    Map.Entry<Long, Function> own = defined.isEmpty() ? null : defined.floorEntry(address);
    if (own != null && own.getValue().contains(address)) {
      return own.getValue();
    }
    Mapping mapping = mappingAt(address);
    CodeObject.Extent extent =
        mapping == null ? null : mapping.object().functionAt(mapping.offsetOf(address));
    if (mapping != null && extent != null) {
      boolean generated = mapping.object().kind() == CodeKind.JIT;
      return new Function(
          extent.name(),
          mapping.addressOf(extent.offset()),
          extent.size(),
          generated ? Function.Origin.GENERATED : Function.Origin.SYMBOL);
    }
    Linked linked = linked(address);
    Fde fde = linked == null ? null : linked.binary.callFrames().find(linked.address);
    return linked == null || fde == null ? null : Function.unnamed(fde, linked.bias);
  }

  /** The inline chain at an address, innermost first. */
  public List<SourceFrame> frames(long address) {
    Mapping mapping = mappingAt(address);
    return mapping == null ? List.of() : mapping.object().frames(mapping.offsetOf(address));
  }

  /** As {@link #frames}, for a reader that goes through a function's part from its start. */
  public LongFunction<List<SourceFrame>> framesFrom(long start) {
    Linked linked = linked(start);
    return linked == null
        ? this::frames
        : new SourceWalker(linked.binary, linked.address, linked.bias)::moveTo;
  }

  /** The variable or table that holds an address, at its address in this space. */
  public @Nullable Symbol dataAt(long address) {
    Linked linked = linked(address);
    Symbol data = linked == null ? null : linked.binary.dataAt(linked.address);
    return linked == null || data == null ? null : data.movedBy(linked.bias);
  }

  /** The name of the symbol whose address the dynamic linker puts into a slot. */
  public @Nullable String importAt(long slot) {
    Linked linked = linked(slot);
    return linked == null ? null : slotsOf(linked.binary).importAt(linked.address);
  }

  /** The pointer that a slot holds once the code is loaded, or 0 if that is not known. */
  public long pointerAt(long slot) {
    Linked linked = isLive(slot) ? null : linked(slot);
    if (linked != null && slotsOf(linked.binary).importAt(linked.address) != null) {
      return 0;
    }
    byte[] word = new byte[Long.BYTES];
    if (read(slot, word, 0, isa.pointerSize()) < isa.pointerSize()) {
      return 0;
    }
    long stored = ByteBuffer.wrap(word).order(ByteOrder.LITTLE_ENDIAN).getLong();
    if (linked == null) {
      return stored;
    }
    long relocated = slotsOf(linked.binary).pointerAt(linked.address);
    return relocated != 0 ? relocated + linked.bias : stored != 0 ? stored + linked.bias : 0;
  }

  /** Whether the bytes at an address can change between two reads. */
  boolean isLive(long address) {
    Mapping mapping = mappingAt(address);
    return mapping != null && mapping.object() instanceof ProcessCode;
  }

  /** Where a JIT says that its code is entered, besides the first byte. */
  List<Long> otherEntries(Function function) {
    Mapping mapping = mappingAt(function.address());
    if (mapping == null) {
      return List.of();
    }
    List<Long> entries = new ArrayList<>();
    for (long offset : mapping.object().entryOffsets()) {
      entries.add(mapping.addressOf(offset));
    }
    return entries;
  }

  /** The calls of a function or of a split-off part that have a landing pad, in order. */
  List<CallSite> callSites(Function function) {
    Linked linked = linked(function.address());
    Fde fde = linked == null ? null : linked.binary.callFrames().find(linked.address);
    if (linked == null || fde == null || fde.lsda() == 0) {
      return List.of();
    }
    List<CallSite> sites = new ArrayList<>();
    for (CallSite site : linked.binary.callFrames().callSites(fde)) {
      sites.add(
          new CallSite(
              site.start() + linked.bias,
              site.end() + linked.bias,
              site.landingPad() + linked.bias));
    }
    return sites;
  }

  /** Whether a frame is already set up at the first instruction, so that no call leads here. */
  boolean startsInsideFrame(Function function) {
    Linked linked = linked(function.address());
    Fde fde = linked == null ? null : linked.binary.callFrames().find(linked.address);
    return fde != null && fde.startsInsideFrame();
  }

  private Slots slotsOf(Binary binary) {
    Slots known = slots.get(binary);
    return known != null
        ? known
        : slots.computeIfAbsent(binary, _ -> new Slots(binary.elf(), diagnostics));
  }

  private @Nullable Linked linked(long address) {
    Mapping mapping = mappingAt(address);
    Binary binary = mapping == null ? null : binaryOf(mapping.object());
    if (mapping == null || binary == null) {
      return null;
    }
    long linkAddress = binary.linkAddress(mapping.offsetOf(address));
    return linkAddress == -1 ? null : new Linked(binary, linkAddress, address - linkAddress);
  }

  /** The ELF file behind a code object, if it has one. */
  public static @Nullable Binary binaryOf(CodeObject object) {
    CodeObject source = object instanceof ProcessCode live ? live.source() : object;
    return source instanceof MappedFile file ? file.binary() : null;
  }
}
