package dev.footfall.internal.runtime.dart;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.isa.Effect;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.Term;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the allocation stubs of an x86-64 or ARM64 snapshot. */
public final class DartSnapshot {
  public static final String PROBE_POINT = "AllocationProbePoint";

  // The arguments of an allocation probe: the tagged pointer, the end of the object, its class.
  public static final String ADDRESS = "addr";
  public static final String TOP = "top";
  public static final String CLASS_ID = "cid";

  private static final String HOW_TO_BUILD =
      "dart compile aot-snapshot --extra-gen-snapshot-options=--generate-probe-points";
  private static final String STUB = "stub ";
  private static final String ISOLATE_STUB = "_iso_stub_";
  private static final String ALLOCATE = "Allocate";
  private static final String CLONE = "Clone";
  private static final String CLASS_STUB = "new ";
  private static final int CLASS_ID_SHIFT = 12;
  private static final int CLASS_ID_BITS = 20;
  private static final int X86_THREAD = 14;
  private static final int ARM_THREAD = 26;

  private final Binary binary;
  private final Isa isa;

  public DartSnapshot(Binary binary, Isa isa) {
    this.binary = binary;
    this.isa = isa;
  }

  /** The link-time address in the probe stub at which its frame is set up. */
  public long probeAddress() {
    Symbol stub = stub(PROBE_POINT);
    InstructionDecoder decoder = isa.newDecoder();
    Bytes code = codeOf(stub);
    long at = 0;
    for (Flow flow = Flow.PLAIN; flow != Flow.RETURN; at += decoder.length()) {
      flow = decoder.decode(code, at, stub.address() + at);
      if (!flow.isInstruction()) {
        throw withoutProbePoints();
      }
    }
    long marked = StubShapes.marker(isa, code, at);
    if (marked < 0 || marked >= at) {
      throw withoutProbePoints();
    }
    return stub.address() + marked;
  }

  /** What to fetch at {@link #probeAddress}, in the kernel's syntax. */
  public List<String> probeArguments() {
    String result = isa == Isa.AARCH64 ? "%x0" : "%ax";
    String thread = isa == Isa.AARCH64 ? "%x" + ARM_THREAD : "%r" + X86_THREAD;
    return List.of(
        ADDRESS + "=" + result + ":s64",
        TOP + "=+" + topOffset() + "(" + thread + "):s64",
        CLASS_ID + "=-1(" + result + "):b" + CLASS_ID_BITS + "@" + CLASS_ID_SHIFT + "/32");
  }

  public DartClasses classes() {
    Map<Long, String> byId = new TreeMap<>();
    List<DartClasses.Stub> stubs = new ArrayList<>();
    for (Symbol symbol : binary.functions()) {
      String stubName = stubName(symbol);
      long tags = symbol.name().startsWith(CLASS_STUB) ? StubShapes.tags(isa, codeOf(symbol)) : -1;
      if (tags >= 0) {
        byId.put(
            tags >>> CLASS_ID_SHIFT & ((1 << CLASS_ID_BITS) - 1),
            symbol.name().substring(CLASS_STUB.length()));
      } else if (stubName != null
          && (stubName.startsWith(ALLOCATE)
              || stubName.startsWith(CLONE)
              || stubName.equals(PROBE_POINT))) {
        stubs.add(
            new DartClasses.Stub(
                binary.fileOffset(symbol.address()), symbol.size(), builtInClass(stubName)));
      }
    }
    return new DartClasses(byId, stubs);
  }

  /** The first store through the thread register moves the top past the new object. */
  private long topOffset() {
    Symbol stub = stub("AllocateObject");
    InstructionDecoder decoder = isa.newDecoder();
    Term thread = new Term.Register(isa == Isa.AARCH64 ? ARM_THREAD : X86_THREAD);
    Bytes code = codeOf(stub);
    for (long at = 0; ; at += decoder.length()) {
      Flow flow = decoder.decode(code, at, stub.address() + at);
      if (!flow.isInstruction()) {
        throw failure(
            "its AllocateObject stub has a shape that is not known, so sizes cannot be found");
      }
      if (decoder.effect(flow) instanceof Effect.Assign assign
          && assign.place() instanceof Term.Memory memory
          && memory.address() instanceof Term.Sum(Term base, Term.Constant(long offset))
          && base.equals(thread)
          && offset > 0) {
        return offset;
      }
    }
  }

  /** Empty for a stub that serves every class. */
  private static String builtInClass(String stubName) {
    String made =
        stubName.equals(PROBE_POINT) ? "Object" : stubName.replaceFirst(ALLOCATE + "|" + CLONE, "");
    for (String family : List.of("Closure", "Record", "Mint")) {
      if (made.startsWith(family)) {
        return "_" + family;
      }
    }
    if (made.endsWith("Array")) {
      return "_" + made.substring(0, made.length() - "Array".length()) + "List";
    }
    return made.startsWith("Object") ? "" : made.equals("Context") ? made : "_" + made;
  }

  /** {@code X} for {@code stub X} and for an isolate's copy, {@code stub _iso_stub_XStub}. */
  private static @Nullable String stubName(Symbol symbol) {
    if (!symbol.name().startsWith(STUB)) {
      return null;
    }
    String name = symbol.name().substring(STUB.length());
    return name.startsWith(ISOLATE_STUB)
        ? name.substring(ISOLATE_STUB.length()).replaceFirst("Stub$", "")
        : name;
  }

  private Symbol stub(String name) {
    for (Symbol symbol : binary.functionsWithAliases()) {
      if (name.equals(stubName(symbol))) {
        return symbol;
      }
    }
    throw failure(
        "has no symbol 'stub "
            + name
            + "'; it must be a Dart AOT snapshot that is not stripped, made with "
            + HOW_TO_BUILD);
  }

  private Bytes codeOf(Symbol symbol) {
    Bytes rest = binary.elf().contentAt(symbol.address());
    return rest.slice(0, Math.min(rest.size(), symbol.size()));
  }

  private FootfallException withoutProbePoints() {
    return failure("was built without probe points; use " + HOW_TO_BUILD);
  }

  private FootfallException failure(String problem) {
    return new FootfallException(binary.elf().name() + ": " + problem);
  }
}
