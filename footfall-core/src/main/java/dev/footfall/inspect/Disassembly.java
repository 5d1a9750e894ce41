package dev.footfall.inspect;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.export.code.ListingText;
import dev.footfall.internal.model.code.Heat;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.output.FileKind;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The instructions and control-flow graph of one function, as they were read. Immutable. */
public final class Disassembly {
  private final CodeFunction function;
  private final Listing listing;
  private final Lister lister;
  private final List<BasicBlock> blocks;
  private final List<Loop> loops;
  private final List<Call> calls;

  Disassembly(CodeFunction function, Listing listing, Lister lister) {
    this.lister = lister;
    this.function = function;
    this.listing = listing;
    blocks = listing.blocks().stream().map(BasicBlock::new).toList();
    loops = listing.graph().loops().stream().map(Loop::new).toList();
    calls =
        listing.graph().calls().stream()
            .map(call -> new Call(call, listing.callees().get(call.site())))
            .toList();
  }

  /**
   * Disassembles a native function that this process has loaded. For one with several
   * implementations, such as {@code memcpy}, it is the one that calls reach.
   *
   * @param name as for {@link CodeInspector#find}
   * @throws dev.footfall.FootfallException with the nearest names, if there is no such function
   */
  public static Disassembly ofNativeFunction(String name) {
    Optional<MemorySegment> bound =
        SymbolLookup.loaderLookup().or(Linker.nativeLinker().defaultLookup()).find(name);
    try (CodeInspector process = CodeInspector.ofOwnProcess()) {
      CodeFunction named = process.find(name).getFirst();
      boolean dispatches = bound.isPresent() && bound.get().address() != named.address();
      return process.disassemble(dispatches ? process.functionAt(bound.get().address()) : named);
    }
  }

  /**
   * Disassembles the live code with the highest tier that this JVM has for a method of that name.
   *
   * @throws dev.footfall.FootfallException if no such method is compiled, or the JVM is not HotSpot
   */
  public static Disassembly ofJavaMethod(Class<?> owner, String method) {
    return ofOwn(owner.getName() + "." + requireNonNull(method));
  }

  /** As {@link #ofJavaMethod(Class, String)}, for one overload. */
  public static Disassembly ofJavaMethod(Method method) {
    String descriptor =
        MethodType.methodType(method.getReturnType(), method.getParameterTypes())
            .toMethodDescriptorString();
    return ofOwn(method.getDeclaringClass().getName() + "." + method.getName() + descriptor);
  }

  private static Disassembly ofOwn(String name) {
    try (CodeInspector process = CodeInspector.ofOwnProcess()) {
      return process.disassemble(name);
    }
  }

  /** The function that was disassembled. */
  public CodeFunction function() {
    return function;
  }

  /** Its blocks in order of address, followed by those of any parts that were split off it. */
  public List<BasicBlock> blocks() {
    return blocks;
  }

  /** The instructions of all blocks. Padding and data are not among them. */
  public List<Instruction> instructions() {
    return blocks.stream().flatMap(block -> block.instructions().stream()).toList();
  }

  /** The edges of all blocks. Calls, recursive ones too, are not edges. */
  public List<Edge> edges() {
    return blocks.stream().flatMap(block -> block.edges().stream()).toList();
  }

  /** Its loops, each after the one that it lies in. */
  public List<Loop> loops() {
    return loops;
  }

  /** Its calls and tail calls. */
  public List<Call> calls() {
    return calls;
  }

  /** How many samples fell into the function; 0 unless it came from an {@link AnnotatedCode}. */
  public long samples() {
    Heat heat = listing.heat();
    return heat == null ? 0 : heat.samples();
  }

  /** The part of those samples' weight that fell on one of its instructions, in percent. */
  public double share(Instruction instruction) {
    Heat heat = listing.heat();
    long weight = heat == null ? 0 : heat.weightAt(instruction.address());
    return heat == null || weight == 0 ? 0 : 100.0 * weight / heat.weight();
  }

  /** Whether no jump is {@link BasicBlock.Exit#UNRESOLVED} and there are no {@link #warnings}. */
  public boolean isComplete() {
    return listing.graph().isComplete();
  }

  /** What could not be read or decoded, or changed while it was read, one line each. */
  public List<String> warnings() {
    return List.copyOf(listing.graph().problems());
  }

  /** The listing that {@link DisassemblyFormat#TEXT} writes. */
  public String toText() {
    return ListingText.of(listing, lister.withBytes());
  }

  /**
   * Writes a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or would replace an input
   */
  public void write(DisassemblyFormat format, Path file) {
    lister.context().write(file, FileKind.REPORT, lister.one(format, listing));
  }

  /** Writes to a stream, and leaves it open. */
  public void write(DisassemblyFormat format, OutputStream out) throws IOException {
    lister.context().write(out, lister.one(format, listing));
  }
}
