package dev.footfall.internal.analysis.pgo.binary;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.PseudoProbes;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.branches.LlvmSettings;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BuildIds;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.RecordedKernel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The binary that a profile is made for. Thread-safe. */
public final class ProfiledBinary {
  private static final long PAGE_SIZE = 4096;

  private final Binary binary;
  private final Isa isa;
  private final List<Segment> segments = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private final Map<String, Long> anchors = new ConcurrentHashMap<>();
  private final Map<FileIdentity, Boolean> matches = new ConcurrentHashMap<>();
  private final Lazy<CodeMap> code;
  private final long codeBase;

  /** Fails unless the binary is linked, has its code, and can be decoded. */
  public ProfiledBinary(Binary binary) {
    this.binary = binary;
    ElfFile elf = binary.elf();
    Isa isa = Isa.ofElfMachine(elf.machine());
    if (isa == null) {
      throw failure("is for ELF machine " + elf.machine() + "; only x86 and AArch64 are supported");
    }
    this.isa = isa;
    if (elf.damage() != null) {
      throw new FootfallException(elf.damage());
    }
    if (elf.isDebugOnly()) {
      throw failure("has no code; give it as --debug-binary, and the program itself as --binary");
    }
    segments.addAll(elf.segments());
    segments.removeIf(segment -> !segment.isLoad());
    codeBase = firstCodeSegment().address() & -PAGE_SIZE;
    names.add(Text.baseName(binary.path().toString()));
    names.add(Text.baseName(resolved(binary.path()).toString()));
    code = new Lazy<>(() -> new CodeMap(binary, isa));
  }

  public Binary binary() {
    return binary;
  }

  /** Starts on the decoder and the symbols. */
  public void readAhead() {
    Parallel.inBackground(isa::newDecoder);
    Parallel.inBackground(this::code);
  }

  /**
   * What llvm-profgen's offsets count from: the page of the first executable segment, or of the
   * first that is not at 0.
   */
  public long offsetBase(LlvmSettings settings) {
    if (!settings.offsetsFromFirstSegment) {
      return codeBase;
    }
    return segments.stream()
        .mapToLong(segment -> segment.address() & -PAGE_SIZE)
        .filter(page -> page != 0)
        .findFirst()
        .orElse(0);
  }

  /** Whether this is the recorded file: by its identity where one was recorded, else by name. */
  public boolean is(CodeObject object) {
    FileIdentity identity = object instanceof MappedFile file ? file.identity() : null;
    if (identity != null) {
      return matches.computeIfAbsent(identity, _ -> identity.matches(binary.elf()));
    }
    String recorded = object.buildId();
    return (recorded == null || BuildIds.isZeroFrom(recorded, 0))
        ? isNamed(object)
        : object.path().equals(KernelCode.NAME) && BuildIds.matches(recorded, binary.buildId());
  }

  public boolean isNamed(CodeObject object) {
    if (object instanceof KernelCode) {
      return isKernel() && object.path().equals(KernelCode.NAME);
    }
    return object instanceof MappedFile && hasName(object.path());
  }

  public boolean hasName(String recordedPath) {
    return names.contains(Text.baseName(RecordedFile.plainPath(recordedPath)));
  }

  public boolean hasProbes() {
    return probesOf(binary) != null;
  }

  /** The binary or its debug file, whichever has pseudo-probes. */
  public static @Nullable ElfFile probesOf(Binary binary) {
    ElfFile file = PseudoProbes.areIn(binary.elf()) ? binary.elf() : binary.debugFile();
    return file != null && PseudoProbes.areIn(file) ? file : null;
  }

  public boolean isKernel() {
    return codeBase < 0;
  }

  /** Whether it always runs at its link-time addresses. */
  public boolean isFixed() {
    return binary.elf().type() == ElfFile.EXECUTABLE && !isKernel();
  }

  /** How far above its link-time addresses a kernel was loaded. */
  public long biasOf(RecordedKernel kernel) {
    long linked = anchors.computeIfAbsent(kernel.anchor(), binary::addressOf);
    return linked == -1 || kernel.anchorAddress() == 0 ? 0 : kernel.anchorAddress() - linked;
  }

  /** Whether the file has bytes for a link-time address. */
  public boolean holds(long address) {
    return binary.fileOffset(address) != -1;
  }

  /** The segments that are loaded. */
  public List<Segment> segments() {
    return segments;
  }

  public CodeMap code() {
    return code.get();
  }

  public String name() {
    return binary.path().toString();
  }

  /** Fails with the cure if there is none. */
  public Dwarf requireDwarf() {
    Dwarf dwarf = binary.dwarf();
    if (dwarf == null) {
      throw failure("has no debug information; build with -g, or give --debug-binary");
    }
    return dwarf;
  }

  /** An error, to be thrown, about this binary. */
  public FootfallException failure(String problem) {
    return new FootfallException(name() + ": " + problem);
  }

  private Segment firstCodeSegment() {
    for (Segment segment : segments) {
      if (segment.isExecutable()) {
        return segment;
      }
    }
    throw failure("is not a linked program or library; give the file that ran");
  }

  private static Path resolved(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException e) {
      return file;
    }
  }
}
