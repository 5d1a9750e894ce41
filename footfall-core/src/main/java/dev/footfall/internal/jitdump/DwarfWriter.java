package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes DWARF 4 for generated code: a unit and a line program for each function with lines. */
final class DwarfWriter {
  private static final int VERSION = 4;

  private static final int TAG_COMPILE_UNIT = 0x11;
  private static final int TAG_SUBPROGRAM = 0x2e;
  private static final int AT_NAME = 0x03;
  private static final int AT_STMT_LIST = 0x10;
  private static final int AT_LOW_PC = 0x11;
  private static final int AT_HIGH_PC = 0x12;
  private static final int FORM_ADDR = 0x01;
  private static final int FORM_STRING = 0x08;
  private static final int FORM_UDATA = 0x0f;
  private static final int FORM_SEC_OFFSET = 0x17;
  private static final int UNIT_ABBREVIATION = 1;
  private static final int FUNCTION_ABBREVIATION = 2;

  private static final int LNS_COPY = 1;
  private static final int LNS_ADVANCE_PC = 2;
  private static final int LNS_ADVANCE_LINE = 3;
  private static final int LNS_SET_FILE = 4;
  private static final int LNS_SET_COLUMN = 5;
  private static final int LNE_END_SEQUENCE = 1;
  private static final int LNE_SET_ADDRESS = 2;
  private static final byte[] OPERAND_COUNTS = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};

  /** An empty name would end the table of files. */
  private static final String UNKNOWN_FILE = "??";

  /** A section that is kept in pieces, since one array would be copied each time that it grew. */
  private static final class Pieces {
    private static final int PIECE_SIZE = 1 << 18;

    final ByteSink newest;
    private final List<byte[]> full = new ArrayList<>();
    private long fullSize;

    Pieces(ByteOrder order) {
      newest = new ByteSink(order);
    }

    long size() {
      return fullSize + newest.size();
    }

    /** Nothing that was written so far is patched after this. */
    void settle() {
      if (newest.size() >= PIECE_SIZE) {
        full.add(newest.toArray());
        fullSize += newest.size();
        newest.clear();
      }
    }

    void writeTo(OutputStream out) throws IOException {
      for (byte[] piece : full) {
        out.write(piece);
      }
      newest.writeTo(out);
    }
  }

  private final int wordSize;
  private final Pieces infoSection;
  private final Pieces lineSection;
  private final ByteSink info;
  private final ByteSink lines;

  DwarfWriter(int wordSize, ByteOrder order) {
    this.wordSize = wordSize;
    infoSection = new Pieces(order);
    lineSection = new Pieces(order);
    info = infoSection.newest;
    lines = lineSection.newest;
  }

  void add(long address, JitFunction function) {
    List<JitLines.Row> rows = function.lines().rowsBefore(function.size());
    if (rows.isEmpty()) {
      return;
    }
    int length = beginLength(info);
    info.u16(VERSION).u32(0).u8(wordSize);
    describe(UNIT_ABBREVIATION, fileOf(rows.getFirst()), address, function.size());
    info.u32(lineSection.size());
    describe(FUNCTION_ABBREVIATION, function.name(), address, function.size());
    info.u8(0);
    endLength(info, length);

    length = beginLength(lines);
    writeProgram(address, function.size(), rows, writeLineHeader(rows));
    endLength(lines, length);
    infoSection.settle();
    lineSection.settle();
  }

  void addSectionsTo(ElfWriter elf) {
    if (infoSection.size() == 0) {
      return;
    }
    ByteSink abbreviations = new ByteSink();
    abbreviate(abbreviations, UNIT_ABBREVIATION, TAG_COMPILE_UNIT, true);
    abbreviations.u8(AT_STMT_LIST).u8(FORM_SEC_OFFSET).u16(0);
    abbreviate(abbreviations, FUNCTION_ABBREVIATION, TAG_SUBPROGRAM, false);
    abbreviations.u16(0).u8(0);
    elf.addData(".debug_abbrev", abbreviations.size(), abbreviations::writeTo);
    elf.addData(".debug_info", infoSection.size(), infoSection::writeTo);
    elf.addData(".debug_line", lineSection.size(), lineSection::writeTo);
  }

  private static void abbreviate(ByteSink out, int code, int tag, boolean hasChildren) {
    out.u8(code).u8(tag).u8(hasChildren ? 1 : 0);
    out.u8(AT_NAME).u8(FORM_STRING).u8(AT_LOW_PC).u8(FORM_ADDR).u8(AT_HIGH_PC).u8(FORM_UDATA);
  }

  private void describe(int abbreviation, String name, long address, long size) {
    info.u8(abbreviation).cString(name).unsigned(address, wordSize).uleb128(size);
  }

  /** Returns the number of each file. */
  private Map<String, Integer> writeLineHeader(List<JitLines.Row> rows) {
    lines.u16(VERSION);
    int length = beginLength(lines);
    lines.u8(1).u8(1).u8(1); // instruction length, operations in one, rows are statements
    lines.u8(0).u8(1); // base and range of the special opcodes, which are not used
    lines.u8(OPERAND_COUNTS.length + 1).bytes(OPERAND_COUNTS).u8(0); // no directories
    Map<String, Integer> files = new LinkedHashMap<>();
    for (JitLines.Row row : rows) {
      if (files.putIfAbsent(fileOf(row), files.size() + 1) == null) {
        lines.cString(fileOf(row)).zeros(3); // no directory, time or size
      }
    }
    lines.u8(0);
    endLength(lines, length);
    return files;
  }

  private void writeProgram(
      long address, long size, List<JitLines.Row> rows, Map<String, Integer> files) {
    lines.u8(0).u8(1 + wordSize).u8(LNE_SET_ADDRESS).unsigned(address, wordSize);
    long offset = 0;
    long line = 1;
    for (JitLines.Row row : rows) {
      int next = Math.max(0, row.line());
      lines.u8(LNS_SET_FILE).uleb128(files.getOrDefault(fileOf(row), 0));
      lines.u8(LNS_SET_COLUMN).uleb128(Math.max(0, row.column()));
      lines.u8(LNS_ADVANCE_PC).uleb128(row.offset() - offset);
      lines.u8(LNS_ADVANCE_LINE).sleb128(next - line).u8(LNS_COPY);
      offset = row.offset();
      line = next;
    }
    lines.u8(LNS_ADVANCE_PC).uleb128(size - offset).u8(0).u8(1).u8(LNE_END_SEQUENCE);
  }

  private static String fileOf(JitLines.Row row) {
    return row.file().isEmpty() ? UNKNOWN_FILE : row.file();
  }

  private static int beginLength(ByteSink out) {
    return out.u32(0).size();
  }

  private static void endLength(ByteSink out, int start) {
    out.patch(start - Integer.BYTES, out.size() - start, Integer.BYTES);
  }
}
