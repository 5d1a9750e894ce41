package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.bytes.Bytes;
import java.lang.ref.SoftReference;

/** What was read of one code object. Immutable, and compared by identity. */
final class Code {
  /** The fields by which another object at the same address is noticed. */
  record Header(long name, long file, long lines, int firstLine, long bytecode, long size) {
    // Written out, because the generated methods cost tens of milliseconds on first use.
    boolean isSameAs(Header other) {
      return name == other.name
          && file == other.file
          && lines == other.lines
          && firstLine == other.firstLine
          && bytecode == other.bytecode
          && size == other.size;
    }
  }

  /** Stands for an instruction that is not known, and has line 0. */
  static final int ANYWHERE = Integer.MIN_VALUE;

  final long address;
  final Header header;

  /** Qualified from 3.11 on. */
  final String name;

  final String file;
  private final int minor;

  /** Stacks that wait for their samples hold it, and a process decides how large it is. */
  private final SoftReference<Bytes> lines;

  Code(long address, Header header, String name, String file, int minor, Bytes lines) {
    this.address = address;
    this.header = header;
    this.name = name;
    this.file = file;
    this.minor = minor;
    this.lines = new SoftReference<>(lines);
  }

  long start() {
    return header.bytecode;
  }

  long end() {
    return header.bytecode + header.size;
  }

  /** See {@link LineTables#lineAt}. */
  int lineAt(int offset) {
    Bytes table = offset == ANYWHERE ? null : lines.get();
    return table == null ? 0 : LineTables.lineAt(minor, table, header.firstLine, offset);
  }

  /** From 3.13 on, a frame of this code lies under an inlined {@code __init__}, to check it. */
  boolean isShim() {
    return header.name == header.file && name.equals("__init__");
  }
}
