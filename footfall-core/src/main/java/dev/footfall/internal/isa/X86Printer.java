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
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Spells x86 much as objdump does: a name follows its address in angle brackets. */
final class X86Printer implements InstructionPrinter {
  private final X86Decoder decoder;
  private final Formatter formatter;
  private final StringOutput output = new StringOutput();

  X86Printer(Isa mode, Syntax syntax) {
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
  public String print(
      byte[] code, int offset, int limit, long address, LongFunction<@Nullable String> names) {
    Flow flow = decoder.decode(code, offset, limit, address);
    if (!flow.isInstruction()) {
      return flow == Flow.APX ? "(bad: Intel APX)" : "(bad)";
    }
    Instruction instruction = decoder.instruction();
    formatter.format(instruction, output);
    String text = output.toStringAndReset();
    if (flow.hasTarget()) {
      return named(text, names.apply(decoder.target()));
    }
    if (instruction.isIPRelativeMemoryOperand()) {
      long data = instruction.ipRelativeMemoryAddress();
      return named(text + "  # " + Text.hex(data), names.apply(data));
    }
    long absolute = decoder.mentionedAddress();
    return absolute == 0 || instruction.hasSegmentPrefix()
        ? text
        : named(text, names.apply(absolute));
  }

  static String named(String text, @Nullable String name) {
    return name == null ? text : text + " <" + name + ">";
  }

  @Override
  public @Nullable String limitation() {
    return null;
  }

  @Override
  public void close() {}
}
