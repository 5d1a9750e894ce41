package dev.footfall.internal.jitdump;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.jitdump.JitLines.Row;
import dev.footfall.internal.parallel.Lazy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decodes the line records of one dump, and corrects what its writer is known to get wrong. */
final class LineDecoder {
  /** A line record and the function that it is for. */
  record Table(JitRecord.Load load, JitRecord.LineInfo info) {}

  /** Some writers add the size of an ELF header to each address, which old perf needed. */
  private static final int ELF_HEADER_BIAS = 0x40;

  private static final DumpDialect UNKNOWN_WRITER = new DumpDialect() {};

  private static final int SAME_FILE = 0xff;

  /** A longer name, such as a data: URL, is cut, since every later row may stand for it. */
  private static final int LONGEST_FILE_NAME = 4096;

  private final DumpHeader header;
  private final int fixedSize;
  private final Diagnostics diagnostics;

  private final List<DumpDialect> dialects;

  /** The dialect of the dump's header, if that is known. */
  private final DumpDialect signer;

  // Engines may share a dump, so the functions of those known for a bias are judged apart.
  private final Lazy<Integer> biasOfKnown;
  private final Lazy<Integer> biasOfOthers;
  private final DumpDialect.@Nullable FileRestorer fileNames;
  private final AtomicBoolean reportedDamage = new AtomicBoolean();

  LineDecoder(
      JitDump dump, List<Table> tables, List<DumpDialect> dialects, Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
    header = dump.header();
    fixedSize = isPerf() ? PerfLayout.LINE_ENTRY_SIZE : addressSize() + Integer.BYTES;
    biasOfKnown = new Lazy<>(() -> biasOf(tables, true));
    biasOfOthers = new Lazy<>(() -> biasOf(tables, false));
    this.dialects = dialects;
    DumpDialect signing = UNKNOWN_WRITER;
    DumpDialect.FileRestorer restoring = null;
    for (DumpDialect dialect : dialects) {
      signing = dialect.signed(header) ? dialect : signing;
      restoring = restoring == null ? dialect.fileNamesIn(dump) : restoring;
    }
    signer = signing;
    fileNames = restoring;
  }

  JitLines decode(JitRecord.Load load, JitRecord.LineInfo info) {
    DumpDialect writer = writerOf(load);
    long origin = load.address() + (writer.addsElfHeader() ? biasOfKnown : biasOfOthers).get();
    List<Row> rows = entries(load, info, origin);
    rows.removeIf(row -> row.offset() < 0 || row.offset() > load.size());
    JitLines table = new JitLines(rows);
    boolean marksEnds = header.signature() != DumpHeader.OWN_SIGNATURE && writer.marksEndsOfLines();
    return marksEnds ? endsToStarts(table) : table;
  }

  private static JitLines endsToStarts(JitLines ends) {
    List<Row> rows = new ArrayList<>();
    long start = 0;
    for (Row end : ends.rows()) {
      if (end.offset() > start) {
        rows.add(new Row(start, end.file(), end.line(), end.column()));
        start = end.offset();
      }
    }
    rows.add(new Row(start, "", 0, 0));
    return new JitLines(rows);
  }

  private int biasOf(List<Table> tables, boolean ofKnown) {
    List<Table> own = new ArrayList<>(tables);
    own.removeIf(table -> writerOf(table.load()).addsElfHeader() != ofKnown);
    return isBiased(own) ? ELF_HEADER_BIAS : 0;
  }

  private DumpDialect writerOf(JitRecord.Load load) {
    for (DumpDialect dialect : dialects) {
      if (dialect.named(load.name())) {
        return dialect;
      }
    }
    return UNKNOWN_WRITER;
  }

  /**
   * LLVM does not sign its dumps, so the tables must tell: with the bias none starts within the
   * first 0x40 bytes of its function, and most start exactly there or some end past the function.
   */
  private boolean isBiased(List<Table> tables) {
    if (!isPerf() || header.signature() == DumpHeader.OWN_SIGNATURE) {
      return false;
    }
    int atBias = 0;
    for (Table table : tables) {
      if (table.info().count() > 0) {
        long first = table.info().entries().u64(0) - table.load().address();
        if (first >= 0 && first < ELF_HEADER_BIAS) {
          return false;
        }
        atBias += first == ELF_HEADER_BIAS ? 1 : 0;
      }
    }
    return signer.addsElfHeader()
        || 2 * atBias > tables.size()
        || tables.stream().anyMatch(table -> overruns(table.load(), table.info()));
  }

  private boolean overruns(JitRecord.Load load, JitRecord.LineInfo info) {
    return entries(load, info, 0).stream()
        .anyMatch(row -> isNear(load, row.offset()) && row.offset() - load.address() > load.size());
  }

  /** All the entries, with offsets that count from {@code origin}. */
  private List<Row> entries(JitRecord.Load load, JitRecord.LineInfo info, long origin) {
    Bytes bytes = info.entries();
    List<Row> rows = new ArrayList<>(info.count());
    Cursor cursor = bytes.cursor(0);
    Function<Bytes, String> names =
        fileNames == null ? name -> name.string(0, name.size()) : fileNames.of(load.name());
    String file = "";
    long fileStart = 0;
    long fileLength = -1;
    while (rows.size() < info.count()) {
      long start = cursor.position() + fixedSize;
      long end =
          start < bytes.size() ? nameEnd(load, bytes, start, info.count() - rows.size()) : -1;
      if (end < 0) {
        reportDamage(bytes, cursor.position());
        break;
      }
      long address = cursor.unsigned(addressSize());
      int line = cursor.i32();
      int column = isPerf() ? cursor.i32() : 0;
      cursor.seek(end + 1);
      long length = Math.min(end - start, LONGEST_FILE_NAME);
      boolean isSameFile =
          (length == 1 && bytes.u8(start) == SAME_FILE)
              || (length == fileLength && bytes.isSameAt(fileStart, start, length));
      if (!isSameFile) {
        String next = names.apply(bytes.slice(start, length));
        file = next.equals(file) ? file : next; // one string for a run of rows
        fileStart = start;
        fileLength = length;
      }
      rows.add(new Row(address - origin, file, line, column));
    }
    return rows;
  }

  /**
   * Finds the NUL that ends a file name. A writer may put garbage, NULs included, over the start of
   * a name, so a NUL in that part counts only if what follows looks like the next entry or the end.
   */
  private long nameEnd(JitRecord.Load load, Bytes bytes, long start, int entriesLeft) {
    long first = bytes.indexOf(0, start, bytes.size());
    long end = first;
    while (isPerf() && end >= 0) {
      if (entriesLeft == 1 ? isLastNul(bytes, end) : startsEntry(load, bytes, end + 1)) {
        return end;
      }
      boolean inGarbage = fileNames != null && end - start < fileNames.garbageSize();
      end = inGarbage ? bytes.indexOf(0, end + 1, bytes.size()) : -1;
    }
    return first;
  }

  private boolean isLastNul(Bytes bytes, long nul) {
    if (!signer.padsWithZeros()) {
      return bytes.size() - nul <= Long.BYTES; // others may pad with anything
    }
    for (long i = nul; i < bytes.size(); i++) {
      if (bytes.u8(i) != 0) {
        return false;
      }
    }
    return true;
  }

  private boolean startsEntry(JitRecord.Load load, Bytes bytes, long offset) {
    return bytes.contains(offset, fixedSize) && isNear(load, bytes.u64(offset));
  }

  private static boolean isNear(JitRecord.Load load, long address) {
    return Long.compareUnsigned(address - load.address(), load.size() + ELF_HEADER_BIAS) <= 0;
  }

  private void reportDamage(Bytes entries, long offset) {
    if (!reportedDamage.getAndSet(true)) {
      String problem = "a line table ends early, so some generated code lacks its lines";
      diagnostics.damage(String.valueOf(entries.malformed(offset, problem).getMessage()));
    }
  }

  private boolean isPerf() {
    return header.format() == JitFormat.PERF_JITDUMP;
  }

  private int addressSize() {
    return isPerf() ? Long.BYTES : header.target().wordSize();
  }
}
