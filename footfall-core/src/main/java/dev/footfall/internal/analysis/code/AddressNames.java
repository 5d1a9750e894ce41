package dev.footfall.internal.analysis.code;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.InstructionPrinter;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.runtime.LiveCodeCache;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.Symbol;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Names the addresses that the instructions of one function refer to. */
final class AddressNames implements InstructionPrinter.Names {

  private final CodeSpace space;

  private final boolean isMovable;
  private final Function function;
  private final LiveCodeCache.@Nullable Entry generated;
  private final LongObjectHashMap<String> labels;
  private final UnaryOperator<String> demangler;

  AddressNames(
      CodeSpace space, Function function, ControlFlowGraph graph, UnaryOperator<String> demangler) {
    this.space = space;
    this.demangler = demangler;
    labels = new LongObjectHashMap<>(graph.blocks().size());
    this.function = function;
    Mapping mapping = space.mappingAt(function.address());
    generated =
        mapping != null && mapping.object() instanceof LiveCodeCache.Entry live ? live : null;

    Binary binary = mapping == null ? null : CodeSpace.binaryOf(mapping.object());
    isMovable = binary != null && binary.elf().type() != ElfFile.EXECUTABLE;
    for (int i = 0; i < graph.blocks().size(); i++) {
      labels.put(graph.blocks().get(i).address(), "B" + i);
    }
  }

  String labelOf(Block block) {
    return labels.get(block.address());
  }

  /** The label of a block, or else the name of what lies at an address. */
  @Override
  public @Nullable String of(long address) {
    String label = labels.get(address);
    return label != null ? label : outside(address);
  }

  /**
   * In code that may be loaded anywhere, a constant such as that of {@code [0x18]} is no address of
   * its file, whatever lies there.
   */
  @Override
  public @Nullable String ofConstant(long address) {
    return isMovable ? null : of(address);
  }

  @Nullable String calleeOf(Call call) {
    return switch (call.kind()) {
      case DIRECT -> directCallee(call.target());
      case THROUGH_SLOT -> pointee(call.target());
      case INDIRECT -> null;
    };
  }

  private @Nullable String directCallee(long target) {
    String method = generated != null && function.contains(target) ? calleeOfStub(target) : null;
    return method != null ? method : outside(target);
  }

  /**
   * Generated code calls an interpreted method through a stub that first loads the method's handle.
   */
  private @Nullable String calleeOfStub(long stub) {
    InstructionDecoder decoder = space.isa().newDecoder();
    byte[] code = new byte[Isa.MAX_INSTRUCTION_LENGTH];
    Flow flow = decoder.decode(code, 0, space.read(stub, code, 0, code.length), stub);
    return flow == Flow.PLAIN ? methodOf(decoder.mentionedAddress()) : null;
  }

  private @Nullable String methodOf(long handle) {
    return generated == null || handle == 0 ? null : generated.methodNamedBy(handle);
  }

  /** The name of a function, of a variable or of what a GOT slot points to. */
  private @Nullable String outside(long address) {
    Function code = function.contains(address) ? function : space.functionAt(address);
    if (code != null) {
      // Generated code has several entries, and which one a call takes is of little interest.
      boolean whole = code.origin() == Function.Origin.GENERATED && !function.contains(address);
      return withOffset(code.name(), whole ? 0 : address - code.address());
    }
    Symbol data = space.dataAt(address);
    if (data != null) {
      return withOffset(data.name(), address - data.address());
    }
    return generated != null ? methodOf(address) : pointee(address);
  }

  private @Nullable String pointee(long slot) {
    String imported = space.importAt(slot);
    if (imported != null) {
      return demangler.apply(imported);
    }
    long pointer = space.pointerAt(slot);
    Function code = pointer == 0 ? null : space.functionAt(pointer);
    return code != null && code.address() == pointer ? demangler.apply(code.name()) : null;
  }

  private String withOffset(String symbol, long offset) {
    String name = demangler.apply(symbol);
    return offset == 0 ? name : name + "+" + Text.hex(offset);
  }
}
