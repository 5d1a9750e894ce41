package dev.footfall.internal.export.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.trace.TraceListing;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Writes a trace as text. Lines start with 16 hexadecimal digits, or are in square brackets. */
public final class TraceListingWriter implements TraceListing, TraceListing.Packets {
  private static final int DIGITS = 16;
  private static final int BITS_A_DIGIT = 4;
  private static final byte[] HEX = "0123456789abcdef".getBytes(UTF_8);

  private final OutputStream out;

  /** A listing can have billions of lines, and the stream's own buffer takes a lock for each. */
  private final byte[] buffer = new byte[1 << 16];

  private int size;

  public TraceListingWriter(OutputStream out) {
    this.out = out;
  }

  @Override
  public void packet(long offset, String name, String fields) {
    hex(offset);
    column(name);
    endLine(fields);
  }

  @Override
  public void instruction(long address, String remark) {
    hex(address);
    endLine(remark);
  }

  @Override
  public void block(long first, long last, int instructions, String remark) {
    hex(first);
    separate();
    hex(last);
    column(Integer.toString(instructions));
    endLine(remark);
  }

  @Override
  public void event(String text) {
    put('[');
    text(text);
    put(']');
    put('\n');
  }

  /** Writes what is still buffered. */
  public void flush() {
    try {
      out.write(buffer, 0, size);
      size = 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private void endLine(String lastColumn) {
    if (!lastColumn.isEmpty()) {
      column(lastColumn);
    }
    put('\n');
  }

  private void column(String text) {
    separate();
    text(text);
  }

  private void separate() {
    put(' ');
    put(' ');
  }

  private void text(String text) {
    for (byte value : Text.printable(text).getBytes(UTF_8)) {
      put(value);
    }
  }

  private void hex(long value) {
    if (size + DIGITS > buffer.length) {
      flush();
    }
    for (int i = DIGITS - 1; i >= 0; i--, value >>>= BITS_A_DIGIT) {
      buffer[size + i] = HEX[(int) value & (HEX.length - 1)];
    }
    size += DIGITS;
  }

  private void put(int value) {
    if (size == buffer.length) {
      flush();
    }
    buffer[size++] = (byte) value;
  }
}
