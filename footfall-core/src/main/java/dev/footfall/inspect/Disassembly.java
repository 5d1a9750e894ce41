package dev.footfall.inspect;

import dev.footfall.internal.export.code.ListingDot;
import dev.footfall.internal.export.code.ListingText;
import dev.footfall.internal.model.code.Listing;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;

/** The instructions and control-flow graph of one function, as they were read. Immutable. */
public final class Disassembly {
  private final CodeFunction function;
  private final Listing listing;
  private final List<BasicBlock> blocks;

  Disassembly(CodeFunction function, Listing listing) {
    this.function = function;
    this.listing = listing;
    blocks = listing.blocks().stream().map(BasicBlock::new).toList();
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
    return ofOwn(owner.getName() + "." + method);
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
    return listing.graph().loops().stream()
        .map(loop -> new Loop(loop.header(), loop.blocks(), loop.depth()))
        .toList();
  }

  /** Its calls and tail calls. */
  public List<Call> calls() {
    return listing.graph().calls().stream()
        .map(call -> Call.of(call, listing.callees().get(call.site())))
        .toList();
  }

  /** Whether no jump is {@link BasicBlock.Exit#UNRESOLVED} and there are no {@link #problems}. */
  public boolean isComplete() {
    return listing.graph().isComplete();
  }

  /** What could not be read or decoded, or changed while it was read, one line each. */
  public List<String> problems() {
    return List.copyOf(listing.graph().problems());
  }

  /** A listing for people, with block labels, jump arrows and source lines. */
  public String toText() {
    return ListingText.of(listing, false);
  }

  /** The graph in Graphviz's DOT language. */
  public String toDot() {
    return ListingDot.of(listing);
  }
}
