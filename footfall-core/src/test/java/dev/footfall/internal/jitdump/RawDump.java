package dev.footfall.internal.jitdump;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.runtime.known.Runtimes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Spells a dump field by field, with none of the product's writers. */
public final class RawDump {
  private final ByteBuffer buffer;

  public RawDump(ByteOrder order) {
    buffer = ByteBuffer.allocate(1 << 16).order(order);
  }

  public static RawDump perf(int signature, long flags) {
    return perf(ByteOrder.LITTLE_ENDIAN, signature, flags);
  }

  static RawDump perf(ByteOrder order, int signature, long flags) {
    return new RawDump(order).fields(0x4a695444, 1, 40, 62, signature, 7, 1L, flags);
  }

  /** An int is 4 bytes, a long 8, and a string is its characters as bytes and a NUL. */
  public RawDump fields(Object... fields) {
    for (Object field : fields) {
      switch (field) {
        case Integer value -> buffer.putInt(value);
        case Long value -> buffer.putLong(value);
        case String text -> buffer.put(text.getBytes(ISO_8859_1)).put((byte) 0);
        default -> buffer.put((byte[]) field);
      }
    }
    return this;
  }

  public RawDump record(int id, long time, Object... fields) {
    int start = buffer.position();
    fields(id, 0, time).fields(fields);
    buffer.putInt(start + 4, buffer.position() - start);
    return this;
  }

  /** A perf load record, whose code is {@code size} no-ops. */
  public RawDump load(long time, String name, long address, int size, long index) {
    byte[] code = new byte[size];
    Arrays.fill(code, (byte) 0x90);
    return record(0, time, 7, 7, address, address, (long) size, index, name, code);
  }

  public byte[] toArray() {
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  CodeHistory history(Diagnostics diagnostics) {
    return Runtimes.historyOf(JitDump.read(Bytes.of("d", toArray()), diagnostics), diagnostics);
  }
}
