package dev.footfall.internal.isa;

import static dev.footfall.internal.isa.StackMachine.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The instructions are GNU as's. */
class Aarch64MachineTest {
  private static final long SP = 0x7000_0000;
  private static final long FP = 0x7000_1000;
  private static final long LR = 0x40_1234;

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sub sp, sp, #0x2000; add sp, sp, #16                    | -8176
          mov x9, #0x1230; sub sp, sp, x9                         | -4656
          mov x9, #0xff0; sub x8, sp, x9, uxtx #1; mov sp, x8     | -8160
          sub x8, sp, #24; mov x9, #1; sub x8, x8, x9, lsl #4; and sp, x8, #-16 | -48
          stp q0, q1, [sp, #-64]!; ldr q0, [sp], #16              | -48
          mov x8, #-32; st1 {v0.1d-v3.1d}, [sp], x8; ld1 {v0.2d-v3.2d}, [sp], #64 | 32
          str w1, [sp, #-16]!; ldp w1, w2, [sp], #48              | 32
          cmp sp, x9; tst x1, #7; ccmp x1, x2, #0, ne; prfm pldl1keep, [sp] | 0
          """)
  void followsTheStackPointer(String code, long moved) throws IOException {
    assertThat(run(code).sp()).isEqualTo(SP + moved);
  }

  @Test
  void anEpilogueUndoesItsPrologue() throws IOException {
    StackMachine machine =
        run(
            """
            paciasp; stp x29, x30, [sp, #-48]!; mov x29, sp; sub sp, sp, x3
            mul x30, x1, x2; ldr d29, [x29, #16]; fadd d30, d29, d29
            mov sp, x29; ldp x29, x30, [sp], #48; autiasp
            """);

    assertThat(new long[] {machine.sp(), machine.fp(), machine.returnAddress()})
        .containsExactly(SP, FP, LR);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"ldr w30, [sp]", "ldr x30, [sp, x1]", "csel x30, x1, x2, eq", "mrs x30, nzcv"})
  void whatItCannotWorkOutIsUnknown(String code) throws IOException {
    assertThat(run("str x30, [sp]; " + code).returnAddress()).isEqualTo(UNKNOWN);
  }

  private StackMachine run(String source) throws IOException {
    Run.outputFrom(
        source + "\n", directory, Tools.require("aarch64-linux-gnu-as"), "-march=armv8.3-a");
    Run.output(directory, Tools.require("aarch64-linux-gnu-objcopy"), "-Obinary", "a.out", "code");
    byte[] code = Files.readAllBytes(directory.resolve("code"));
    long[] registers = new long[Aarch64Machine.REGISTER_COUNT];
    Arrays.fill(registers, UNKNOWN);
    registers[Aarch64Machine.SP] = SP;
    registers[Aarch64Machine.FP] = FP;
    registers[Aarch64Machine.LR] = LR;
    StackMachine machine = new Aarch64Machine(registers, _ -> UNKNOWN);
    InstructionDecoder decoder = Isa.AARCH64.newDecoder();
    for (int at = 0; at < code.length; at += decoder.length()) {
      decoder.decode(code, at, code.length, at);
      machine.execute(decoder);
    }
    return machine;
  }
}
