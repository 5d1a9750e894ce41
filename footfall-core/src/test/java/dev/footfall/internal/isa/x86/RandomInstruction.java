package dev.footfall.internal.isa.x86;

import com.github.icedland.iced.x86.Instruction;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.X86Decoder;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;

/**
 * A valid instruction from any of the opcode maps, and values that find the edges of arithmetic.
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record RandomInstruction(byte[] bytes, Instruction decoded) {
  private static final int[] PREFIXES = {0x66, 0xf3, 0xf2};
  private static final double[] NUMBERS = {
    0.0,
    -0.0,
    1,
    -1.5,
    2.5,
    1e10,
    -3e18,
    1e300,
    1e-300,
    1e-40,
    3e38,
    Double.MIN_VALUE,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  static RandomInstruction at(long address, Random random) {
    X86Decoder decoder = new X86Decoder(Isa.X86_64);
    while (true) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      writePrefixes(out, random);
      while (out.size() < Isa.MAX_INSTRUCTION_LENGTH) {
        out.write(random.nextInt(4) == 0 ? random.nextInt(20) : random.nextInt());
      }
      byte[] bytes = out.toByteArray();
      if (decoder.decode(bytes, 0, bytes.length, address).isInstruction()) {
        return new RandomInstruction(Arrays.copyOf(bytes, decoder.length()), decoder.instruction());
      }
    }
  }

  static long value(Random random) {
    double number = NUMBERS[random.nextInt(NUMBERS.length)];
    return switch (random.nextInt(8)) {
      case 0 -> random.nextInt(5) - 2;
      case 1 -> (1L << ((8 << random.nextInt(4)) - 1)) + random.nextInt(3) - 1;
      case 2 -> random.nextInt(70);
      case 3 -> Double.doubleToRawLongBits(random.nextBoolean() ? number : random.nextGaussian());
      case 4 ->
          (long) Float.floatToRawIntBits((float) random.nextGaussian() * 99) << 32
              | Integer.toUnsignedLong(Float.floatToRawIntBits((float) number));
      case 5 -> (random.nextLong() & 0x0303_0303_0303_0303L) | 0x0001_0101_0101_0101L;
      default -> random.nextLong();
    };
  }

  private static void writePrefixes(ByteArrayOutputStream out, Random random) {
    int map = random.nextInt(4);
    int kind = random.nextInt(8);
    if (map > 0 && kind < 5) {
      int vvvv = random.nextBoolean() ? 0x78 : 0;
      int fields = random.nextInt() | vvvv;
      if (kind == 0) {
        int second = (random.nextInt() & 0xf0) | map;
        out.writeBytes(
            new byte[] {0x62, (byte) second, (byte) (fields | 4), (byte) random.nextInt()});
      } else {
        out.writeBytes(
            new byte[] {(byte) 0xc4, (byte) ((random.nextInt() & 0xe0) | map), (byte) fields});
      }
      return;
    }
    if (random.nextInt(map == 0 ? 4 : 3) < (map == 0 ? 1 : 2)) {
      out.write(PREFIXES[random.nextBoolean() ? 0 : random.nextInt(PREFIXES.length)]);
    }
    if (random.nextBoolean()) {
      out.write(0x40 | random.nextInt(16));
    }
    out.writeBytes(
        Arrays.copyOf(new byte[] {0x0f, (byte) (map == 2 ? 0x38 : 0x3a)}, Math.min(map, 2)));
  }
}
