package dev.footfall.internal.isa;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.fmt.Formatter;
import com.github.icedland.iced.x86.fmt.FormatterOptions;
import com.github.icedland.iced.x86.fmt.MemorySizeOptions;
import com.github.icedland.iced.x86.fmt.StringOutput;
import com.github.icedland.iced.x86.fmt.gas.GasFormatter;
import com.github.icedland.iced.x86.fmt.intel.IntelFormatter;
import dev.footfall.inspect.Syntax;
import dev.footfall.internal.diagnostics.Text;
import org.jspecify.annotations.Nullable;

/** Spells x86 much as objdump does. */
final class X86Printer implements InstructionPrinter {
  /** Smaller numbers are written in decimal. */
  private static final long LEAST_IN_HEX = 10;

  private final RecentSpellings recent;
  private final X86Decoder decoder;
  private final Formatter formatter;
  private final StringOutput output = new StringOutput();

  X86Printer(Isa mode, Syntax syntax) {
    recent = RecentSpellings.ofThisThread(mode, syntax);
    decoder = new X86Decoder(mode);
    formatter = syntax == Syntax.ATT ? new GasFormatter() : new IntelFormatter();
    FormatterOptions options = formatter.getOptions();
    options.setHexPrefix("0x");
    options.setHexSuffix("");
    options.setUppercaseHex(false);
    options.setBranchLeadingZeros(false);
    options.setShowBranchSize(false);
    options.setRipRelativeAddresses(true);
    options.setSpaceAfterOperandSeparator(true);
    if (syntax == Syntax.INTEL) {
      options.setMemorySizeOptions(MemorySizeOptions.ALWAYS);
    }
  }

  @Override
  public String print(byte[] code, int offset, int limit, long address, Names names) {
    long key = RecentSpellings.keyOf(code, offset, limit);
    String known = recent.find(key);
    if (known != null) {
      return known;
    }
    Flow flow = decoder.decode(code, offset, limit, address);
    if (!flow.isInstruction()) {
      return flow == Flow.APX ? "(bad: Intel APX)" : "(bad)";
    }
    if (flow.hasTarget()) {
      return InstructionPrinter.named(branch(code[offset] & 0xff), names.of(decoder.target()));
    }
    Instruction instruction = decoder.instruction();
    String text = formatted();
    if (instruction.isIPRelativeMemoryOperand()) {
      long data = instruction.ipRelativeMemoryAddress();
      return InstructionPrinter.named(text + "  # " + Text.hex(data), names.of(data));
    }
    long absolute = decoder.mentionedAddress();
    if (absolute != 0 && !instruction.hasSegmentPrefix()) {
      return InstructionPrinter.named(text, names.ofConstant(absolute));
    }
    recent.keep(key, text);
    return text;
  }

  /** What stands before the digits is the same for all of one kind that have no prefix. */
  private String branch(int firstByte) {
    boolean hasPrefix = X86Decoder.isLegacyPrefix(firstByte) || (firstByte & 0xf0) == 0x40;
    if (hasPrefix || Long.compareUnsigned(decoder.target(), LEAST_IN_HEX) < 0) {
      return formatted();
    }
    String digits = Long.toHexString(decoder.target());
    long key = ~decoder.instruction().getCode();
    String start = recent.find(key);
    if (start == null) {
      String text = formatted();
      start = text.substring(0, text.length() - digits.length());
      recent.keep(key, start);
    }
    return start.concat(digits);
  }

  private String formatted() {
    formatter.format(decoder.instruction(), output);
    return output.toStringAndReset();
  }

  @Override
  public @Nullable String limitation() {
    return null;
  }
}
