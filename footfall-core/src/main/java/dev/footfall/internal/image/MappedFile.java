package dev.footfall.internal.image;

import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.Lookup;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.Symbol;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An ELF file that a process mapped. Its offsets are file offsets. */
public final class MappedFile implements CodeObject {
  private final String path;
  private final @Nullable FileIdentity identity;
  private volatile Lazy<Lookup> lookup;

  /** A file that a recording names. It is looked for when it is first needed. */
  public MappedFile(RecordedFile file, BinaryLocator locator) {
    this(file.path(), file.identity(), () -> locator.find(file));
  }

  /** A file that is at hand. */
  public MappedFile(Binary binary) {
    this(
        binary.path().toString(),
        FileIdentity.ofBuildId(binary.buildId()),
        () -> new Lookup.Found(binary));
  }

  /** A file that {@code lookup} gets when it is first needed. */
  public MappedFile(String path, @Nullable FileIdentity identity, Supplier<Lookup> lookup) {
    this.path = path;
    this.identity = identity;
    this.lookup = new Lazy<>(lookup);
  }

  /** Null if none was recorded. */
  public @Nullable FileIdentity identity() {
    return identity;
  }

  /** Makes it {@code given}, which the user says that it is, in place of what would be found. */
  public void identifyAs(Binary given) {
    lookup = new Lazy<>(() -> new Lookup.Found(given));
  }

  /** Null if the file was not found, or is not the recorded one. */
  public @Nullable Binary binary() {
    return lookup.get() instanceof Lookup.Found found ? found.binary() : null;
  }

  /** Whether a file was found and not used, because it is damaged or another build. */
  public boolean isRejected() {
    return lookup.get() instanceof Lookup.Missing missing && missing.rejected();
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public CodeKind kind() {
    return CodeKind.NATIVE;
  }

  @Override
  public @Nullable String buildId() {
    return identity == null ? null : identity.buildId();
  }

  /** A file that cannot be read, and that nothing shows to be a binary, may be a JIT's. */
  @Override
  public boolean mayHoldGeneratedCode(long offset) {
    Binary binary = binary();
    if (binary == null) {
      return identity == null;
    }
    long address = binary.linkAddress(offset);
    for (Segment segment : binary.elf().segments()) {
      if (segment.isLoad()
          && segment.isExecutable()
          && !segment.isWritable()
          && Long.compareUnsigned(address - segment.address(), segment.memorySize()) < 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int read(long offset, byte[] target, int at, int length) {
    Binary binary = binary();
    return binary == null || binary.elf().isDebugOnly()
        ? 0
        : binary.elf().bytes().copyUpTo(offset, target, at, length);
  }

  @Override
  public @Nullable Extent functionAt(long offset) {
    Binary binary = binary();
    long address = binary == null ? -1 : binary.linkAddress(offset);
    Symbol function = binary == null || address == -1 ? null : binary.functionAt(address);
    return function == null
        ? null
        : new Extent(function.name(), offset - (address - function.address()), function.size());
  }

  @Override
  public List<SourceFrame> frames(long offset) {
    Binary binary = binary();
    long address = binary == null ? -1 : binary.linkAddress(offset);
    return binary == null || address == -1 ? List.of() : binary.frames(address);
  }

  @Override
  public String whyUnnamed() {
    if (lookup.get() instanceof Lookup.Missing missing) {
      String ownPath = path + ": ";
      String reason = missing.reason();
      return reason.startsWith(ownPath) ? reason.substring(ownPath.length()) : reason;
    }
    Binary binary = binary();
    if (path.equals(RecordedFile.VDSO)) {
      return "the kernel leaves the vDSO's inner functions, which read the clock, without names";
    }
    if (binary != null && binary.hasAllSymbols()) {
      return "none of its symbols covers these addresses";
    }
    if (binary != null && binary.elf().sections().isEmpty()) {
      return "only its exported symbols are known; give the file as it was built with --symbol-dir";
    }
    return "it is stripped; "
        + (binary != null && binary.buildId() != null
            ? "install its debug package, set DEBUGINFOD_URLS, or give"
            : "give")
        + " its debug file or the unstripped build with --symbol-dir";
  }
}
