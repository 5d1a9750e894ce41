package dev.footfall.internal.isa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.inspect.Syntax;
import dev.footfall.testing.Tools;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstructionDecoderTest {
  private static final long ADDRESS = 0x1000;

  @ParameterizedTest
  @CsvSource({
    "X86_64, 4889e5, PLAIN,",
    "X86_64, 74fe, CONDITIONAL, 0x1000",
    "X86_64, e3fe, CONDITIONAL, 0x1000",
    "X86_64, e900010000, JUMP, 0x1105",
    "X86_64, 3effe0, INDIRECT_JUMP,",
    "X86_64, e8fbffffff, CALL, 0x1000",
    "X86_64, ff10, INDIRECT_CALL,",
    "X86_64, f3c3, RETURN,",
    "X86_64, c20800, RETURN,",
    "X86_64, 0f05, FAR_CALL,",
    "X86_64, cd80, FAR_CALL,",
    "X86_64, 0f01c1, FAR_CALL,",
    "X86_64, ff18, FAR_CALL,",
    "X86_64, 48cf, FAR_RETURN,",
    "X86_64, 480f07, FAR_RETURN,",
    "X86_64, cb, FAR_RETURN,",
    "X86_64, 0f01c2, FAR_RETURN,",
    "X86_64, 0f01c3, FAR_RETURN,",
    "X86_64, ff28, FAR_JUMP,",
    "X86_64, c7f800000000, TRANSACTION, 0x1006",
    "X86_64, 0f01d5, PLAIN,",
    "X86_64, c6f801, PLAIN,",
    "X86_64, f30faee0, PTWRITE,",
    "X86_64, cc, BREAKPOINT,",
    "X86_64, 0f0b, TRAP,",
    "X86_64, f4, HALT,",
    "X86_64, 0690, INVALID,",
    "X86_64, d51889c0, APX,",
    "X86_64, 62f4fc1801c3, APX,",
    "X86_64, e80000, TRUNCATED,",
    "X86_32, 40, PLAIN,",
    "X86_32, d50a, PLAIN,",
    "X86_32, ea000000000800, FAR_JUMP,",
    "X86_16, e80001, CALL, 0x1103",
    "AARCH64, 1f2003d5, PLAIN,",
    "AARCH64, ffffff17, JUMP, 0xffc",
    "AARCH64, 02000094, CALL, 0x1008",
    "AARCH64, 41000054, CONDITIONAL, 0x1008",
    "AARCH64, e0ffffb4, CONDITIONAL, 0xffc",
    "AARCH64, e0ff0737, CONDITIONAL, 0xffc",
    "AARCH64, 20021fd6, INDIRECT_JUMP,",
    "AARCH64, 01083fd7, INDIRECT_CALL,",
    "AARCH64, ff0b5fd6, RETURN,",
    "AARCH64, 010000d4, FAR_CALL,",
    "AARCH64, e0039fd6, FAR_RETURN,",
    "AARCH64, 007d20d4, BREAKPOINT,",
    "AARCH64, 00000000, TRAP,",
    "AARCH64, 1f20, TRUNCATED,"
  })
  void tellsWhereControlGoes(Isa isa, String hex, Flow flow, Long target) {
    byte[] code = HexFormat.of().parseHex(hex);
    InstructionDecoder decoder = isa.newDecoder();
    assertThat(decoder.decode(code, 0, code.length, ADDRESS)).isEqualTo(flow);
    assertThat(flow.hasTarget() ? decoder.target() : null).isEqualTo(target);
    if (flow.isInstruction()) {
      assertThat(decoder.length()).isEqualTo(code.length);
    }
  }

  @Property(seed = "1", tries = 2000)
  void aShortenedInstructionAsksForMoreBytes(@ForAll Isa isa, @ForAll @Size(15) byte[] code) {
    InstructionDecoder decoder = isa.newDecoder();
    Flow flow = decoder.decode(code, 0, code.length, ADDRESS);
    assertThat(flow).isNotEqualTo(Flow.TRUNCATED);
    if (flow.isInstruction()) {
      int length = decoder.length();
      assertThat(decoder.decode(code, 0, length, ADDRESS)).isEqualTo(flow);
      assertThat(decoder.decode(code, 0, length - 1, ADDRESS)).isEqualTo(Flow.TRUNCATED);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "INTEL | 488b4710 | mov rax, qword ptr [rdi+0x10]",
        "ATT | 488b4710 | mov 0x10(%rdi), %rax",
        "INTEL | e8fbffffff | call 0x1000 <self>",
        "ATT | 488d05f9ffffff | lea -7(%rip), %rax  # 0x1000 <self>",
        "INTEL | d51889c0 | (bad: Intel APX)"
      })
  void spellsX86(Syntax syntax, String hex, String text) {
    assertThat(print(Isa.X86_64.newPrinter(syntax), hex)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ff0b5fd6 | retaa",
        "000000b4 | cbz x0, 0x1000 <self>",
        "000000b0 | adrp x0, 0x2000",
        "4100e0f8 | ldaddal x0, x1, [x2]"
      })
  void spellsAarch64ThroughLlvm(String hex, String text) {
    Tools.require("llvm-objdump-19");
    assertThat(print(Isa.AARCH64.newPrinter(Syntax.INTEL), hex)).isEqualTo(text);
  }

  @Test
  void withoutLlvmAarch64BranchesStillNameTheirTargets() {
    InstructionPrinter printer = new Aarch64Printer(null);
    assertThat(printer.limitation()).contains("libLLVM");
    assertThat(print(printer, "00000094")).isEqualTo(".inst 0x94000000  // call 0x1000 <self>");
  }

  private static String print(InstructionPrinter printer, String hex) {
    byte[] code = HexFormat.of().parseHex(hex);
    return printer.print(
        code, 0, code.length, ADDRESS, address -> address == ADDRESS ? "self" : null);
  }
}
