package dev.footfall.internal.isa;

import dev.footfall.internal.diagnostics.Text;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Spells AArch64 through libLLVM. Without it, an instruction is its word and its kind of branch.
 */
final class Aarch64Printer implements InstructionPrinter {
  private final Aarch64Decoder decoder = new Aarch64Decoder();
  private final @Nullable LlvmDisassembler llvm;

  Aarch64Printer() {
    this(LlvmDisassembler.ofThisThread());
  }

  Aarch64Printer(@Nullable LlvmDisassembler llvm) {
    this.llvm = llvm;
  }

  @Override
  public String print(byte[] code, int offset, int limit, long address, Names names) {
    Flow flow = decoder.decode(code, offset, limit, address);
    if (flow == Flow.TRUNCATED) {
      return "(bad)";
    }
    String text = llvm == null ? null : llvm.print(decoder.word(), address);
    if (text == null) {
      return bare(flow, names);
    }
    if (flow.hasTarget()) {
      return withAddress(text, decoder.target(), names);
    }
    if (decoder.formsAddress()) {
      // The page that adrp forms is not the symbol that happens to lie there.
      return withAddress(
          text, decoder.formedAddress(), decoder.mentionedAddress() == 0 ? _ -> null : names);
    }
    return text;
  }

  private String bare(Flow flow, Names names) {
    String text = ".inst 0x" + HexFormat.of().toHexDigits(decoder.word());
    if (flow == Flow.PLAIN) {
      return text;
    }
    text += "  // " + flow.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return flow.hasTarget()
        ? InstructionPrinter.named(
            text + " " + Text.hex(decoder.target()), names.of(decoder.target()))
        : text;
  }

  /** Replaces the last operand, which LLVM gives as a distance, by the address that it means. */
  private static String withAddress(String text, long address, Names names) {
    return InstructionPrinter.named(
        text.substring(0, text.lastIndexOf(' ') + 1) + Text.hex(address), names.of(address));
  }

  @Override
  public @Nullable String limitation() {
    return llvm != null
        ? null
        : "AArch64 instructions are shown as words: for their text, install libLLVM or name it in "
            + LlvmDisassembler.VARIABLE;
  }
}
