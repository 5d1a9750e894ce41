package dev.footfall.internal.isa;

import static dev.footfall.internal.isa.X86Machine.RAX;
import static dev.footfall.internal.isa.X86Machine.RBP;
import static dev.footfall.internal.isa.X86Machine.RSP;
import static dev.footfall.internal.isa.X86Machine.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class X86MachineTest {
  private static final long SP = 0x7008;
  private static final long FP = 0x7100;
  private static final long RETURN_ADDRESS = 0x4242;

  @Test
  void aFrameIsBuiltAndTakenDown() {
    // push rbp; mov rbp, rsp; and rsp, -64; sub rsp, 0x100; pushfq; lock add dword [rbp], 0
    X86Machine machine = run(start(), "55 4889e5 4883e4c0 4881ec00010000 9c f083450000");
    assertThat(machine.register(RSP)).isEqualTo(0x7000 - 0x100 - 8);

    run(machine, "c9"); // leave
    assertThat(machine.register(RBP)).isEqualTo(FP);
    assertThat(machine.stackWord(0)).isEqualTo(RETURN_ADDRESS);
  }

  @Test
  void aReturnAddressIsFollowedThroughARegister() {
    // pop rax; lea rsp, [rsp - 24]; mov [rsp], rax
    X86Machine machine = run(start(), "58 488d6424e8 48890424");
    assertThat(machine.register(RSP)).isEqualTo(SP - 16);
    assertThat(machine.stackWord(0)).isEqualTo(RETURN_ADDRESS);
  }

  @Test
  void otherResultsAreUnknownAndStaySo() {
    assertThat(run(start(), "58 89c0").register(RAX)).isEqualTo(UNKNOWN); // pop rax; mov eax, eax
    assertThat(run(start(), "48d1e5").register(RBP)).isEqualTo(UNKNOWN); // shl rbp, 1
    assertThat(run(start(), "4829d4 55").register(RSP)).isEqualTo(UNKNOWN); // sub rsp, rdx; push
    assertThat(run(start(), "4885ed").register(RBP)).isEqualTo(FP); // test rbp, rbp
  }

  @Test
  void aForkLeavesTheOriginalAlone() {
    X86Machine original = start();
    run(original.fork(), "48892c24 58"); // mov [rsp], rbp; pop rax
    assertThat(original.stackWord(0)).isEqualTo(RETURN_ADDRESS);
  }

  private static X86Machine start() {
    long[] registers = new long[X86Machine.REGISTER_COUNT];
    Arrays.fill(registers, UNKNOWN);
    registers[RSP] = SP;
    registers[RBP] = FP;
    return new X86Machine(registers, address -> address == SP ? RETURN_ADDRESS : UNKNOWN);
  }

  private static X86Machine run(X86Machine machine, String hex) {
    byte[] code = HexFormat.of().parseHex(hex.replace(" ", ""));
    X86Decoder decoder = new X86Decoder(Isa.X86_64);
    for (int at = 0; at < code.length; at += decoder.length()) {
      assertThat(decoder.decode(code, at, code.length, at)).isEqualTo(Flow.PLAIN);
      machine.execute(decoder);
    }
    return machine;
  }
}
