package dev.footfall.internal.analysis.trace;

import dev.footfall.inspect.Syntax;
import dev.footfall.internal.analysis.naming.Symbolizer;
import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.flow.trace.DecodedBlock;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.isa.InstructionPrinter;
import dev.footfall.internal.isa.Isa;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** What a listing says beside an address: its name, its disassembly, or that it is split. */
final class Remarks {
  private static final String SEPARATOR = "  ";

  private final FlowLister.Options options;
  private final Map<DecodedBlock, String[]> known = new WeakHashMap<>();
  private final Map<Isa, InstructionPrinter> printers = new EnumMap<>(Isa.class);

  Remarks(FlowLister.Options options) {
    this.options = options;
  }

  /** One for each of the block's lines. */
  String[] of(DecodedBlock block) {
    return known.computeIfAbsent(block, options.blocks() ? this::ofBlock : this::ofInstructions);
  }

  private String[] ofBlock(DecodedBlock block) {
    String remark = label(block, block.address());
    if (block.isTruncated()) {
      byte[] bytes = block.bytesOf(block.instructions() - 1, block.last());
      remark =
          join(
              remark,
              "truncated size=" + bytes.length + " bytes=" + HexFormat.of().formatHex(bytes));
    }
    return new String[] {remark};
  }

  private String[] ofInstructions(DecodedBlock block) {
    String[] remarks = new String[block.instructions()];
    long address = block.address();
    for (int i = 0; i < remarks.length; address += block.sizeOf(i++)) {
      remarks[i] = join(label(block, address), disassemble(block, i, address));
    }
    return remarks;
  }

  private String disassemble(DecodedBlock block, int instruction, long address) {
    Syntax syntax = options.syntax();
    if (syntax == null) {
      return "";
    }
    byte[] bytes = block.bytesOf(instruction, address);
    return printers
        .computeIfAbsent(block.isa(), isa -> isa.newPrinter(syntax))
        .print(bytes, 0, bytes.length, address, target -> name(block.mapping(), target));
  }

  private String label(DecodedBlock block, long address) {
    if (!options.names()) {
      return "";
    }
    String unnamed = Symbolizer.fileOf(block.mapping().object()).placeholder();
    return Objects.requireNonNullElse(name(block.mapping(), address), unnamed);
  }

  private @Nullable String name(Mapping mapping, long address) {
    long offset = mapping.offsetOf(address);
    boolean inside =
        Long.compareUnsigned(address - mapping.start(), mapping.end() - mapping.start()) < 0;
    CodeObject.Extent function = inside ? mapping.object().functionAt(offset) : null;
    if (function == null) {
      return null;
    }
    String name = options.demangle() ? Demangler.functionName(function.name()) : function.name();
    return offset == function.offset() ? name : name + "+" + Text.hex(offset - function.offset());
  }

  private static String join(String first, String second) {
    return first.isEmpty() || second.isEmpty() ? first + second : first + SEPARATOR + second;
  }
}
