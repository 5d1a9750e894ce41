package dev.footfall.internal.runtime.hotspot;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Reads the JVM's {@code Symbol}s, which hold the names of classes, methods and files. */
final class Symbols {
  private final VmMemory memory;
  private final int lengthField;
  private final int bodyField;

  Symbols(VmMemory memory, VmStructs structs) {
    this.memory = memory;
    lengthField = structs.offset("Symbol::_length");
    bodyField = structs.offset("Symbol::_body");
  }

  /** Symbols are in the class file's variant of UTF-8, which only DataInput decodes. */
  String text(long address) {
    int length = memory.u16(address + lengthField);
    ByteBuffer framed = ByteBuffer.allocate(Short.BYTES + length).putShort((short) length);
    framed.put(memory.cached(address + bodyField, length));
    try {
      return new DataInputStream(new ByteArrayInputStream(framed.array())).readUTF();
    } catch (IOException notText) {
      throw memory.stale(address);
    }
  }
}
