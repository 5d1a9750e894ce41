package dev.footfall.internal.runtime.hotspot;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A copy of a {@link Blob}'s code with what is known about it. Offsets count from its start. */
public final class BlobCode implements CodeObject {
  /** The path of all code from a JVM, so that a method's compilations count as one function. */
  public static final String PATH = "[java]";

  /** The name of the blob that holds the interpreter. */
  public static final String INTERPRETER = "Interpreter";

  /** For {@link #whyCoarse}. */
  public static final String WHY_COARSE =
      "Java code that was compiled without DebugNonSafepoints, so their inlined frames and lines"
          + " are those of the next call or safepoint; start the JVM with"
          + " -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints";

  /**
   * The machine code.
   *
   * @param torn whether the JVM patched it during every attempt to copy it, so that an instruction
   *     may be half old and half new
   */
  @SuppressWarnings("ArrayRecordComponent") // never changed, and too large to copy for each use
  public record Text(byte[] bytes, boolean torn) {}

  private final Blob blob;
  private final Text text;
  private final ScopeTable scopes;
  private final List<Extent> routines;
  private final List<Integer> catchOffsets;

  public BlobCode(
      Blob blob, Text text, ScopeTable scopes, List<Extent> routines, List<Integer> catchOffsets) {
    this.blob = blob;
    this.text = text;
    this.scopes = scopes;
    this.routines = routines;
    this.catchOffsets = catchOffsets;
  }

  public Blob blob() {
    return blob;
  }

  public Text text() {
    return text;
  }

  public ScopeTable scopes() {
    return scopes;
  }

  /** The named pieces of a blob that holds many, such as the interpreter. */
  public List<Extent> routines() {
    return routines;
  }

  /** Where the JVM resumes a compiled method after an exception or a faulting null check. */
  public List<Integer> catchOffsets() {
    return catchOffsets;
  }

  public boolean isInterpreter() {
    return blob.compilation() == null && blob.name().equals(INTERPRETER);
  }

  /** Where the JVM had this code. */
  public Mapping mapping() {
    return Mapping.ofCode(blob.start(), blob.size(), this);
  }

  @Override
  public String path() {
    return PATH;
  }

  @Override
  public CodeKind kind() {
    return CodeKind.JIT;
  }

  @Override
  public int read(long offset, byte[] target, int at, int length) {
    if (offset < 0 || offset >= text.bytes.length) {
      return 0;
    }
    int count = (int) Math.min(length, text.bytes.length - offset);
    System.arraycopy(text.bytes, (int) offset, target, at, count);
    return count;
  }

  public @Nullable Extent routineAt(long offset) {
    for (Extent routine : routines) {
      if (offset >= routine.offset() && offset - routine.offset() < routine.size()) {
        return routine;
      }
    }
    return null;
  }

  @Override
  public @Nullable Extent functionAt(long offset) {
    if (offset < 0 || offset >= blob.size()) {
      return null;
    }
    Extent routine = isInterpreter() ? null : routineAt(offset);
    return routine != null ? routine : new Extent(blob.name(), 0, blob.size());
  }

  @Override
  public @Nullable String whyCoarse() {
    return scopes.hasOnlySafepoints() ? WHY_COARSE : null;
  }

  @Override
  public boolean neverReturns(String function) {
    return isExitStub(function);
  }

  /** The stubs through which compiled Java code throws, or hands its frame to the interpreter. */
  public static boolean isExitStub(String name) {
    return name.equals("UncommonTrapBlob")
        || name.equals("DeoptimizationBlob")
        || name.startsWith("throw_")
        || name.startsWith("C1 Runtime throw_");
  }

  @Override
  public List<Long> entryOffsets() {
    List<Integer> offsets = new ArrayList<>(catchOffsets);
    Compilation compilation = blob.compilation();
    if (compilation != null) {
      Compilation.Landmarks marks = compilation.landmarks();
      offsets.addAll(
          List.of(
              marks.entry(),
              marks.verifiedEntry(),
              marks.osrEntry(),
              marks.exceptionHandler(),
              marks.deoptHandler(),
              marks.methodHandleDeoptHandler()));
      if (compilation.state() == Compilation.State.NOT_ENTRANT) {
        offsets.add(marks.frameComplete()); // The entry has been overwritten with a jump away.
      }
    }
    return offsets.stream()
        .filter(offset -> offset != Compilation.NONE)
        .map(Integer::longValue)
        .toList();
  }

  @Override
  public List<SourceFrame> frames(long offset) {
    Compilation compilation = blob.compilation();
    if (compilation == null || offset < 0 || offset >= blob.size()) {
      return CodeObject.super.frames(offset);
    }
    if (offset < compilation.landmarks().frameComplete()) {
      return List.of(compilation.method().frameAt(compilation.osrBci(), false));
    }
    InlineScope scope = scopes.covering((int) offset);
    return scope != null
        ? scope.frames()
        : List.of(new SourceFrame(blob.name(), compilation.method().file(), 0, false));
  }
}
