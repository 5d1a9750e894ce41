package dev.footfall.internal.analysis.code;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.dwarf.LineTable;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source file as it is now, which need not be what a binary was built from. It is read only as
 * far as it is asked for. Thread-safe.
 */
final class SourceFile {
  private static final long MAX_SIZE = 64 << 20;
  private static final int MAX_LINES = 2_000_000;
  private static final int SCANNED_AT_ONCE = 16 << 10;

  /** Generated code and macros may put one row in so many at a place where no token starts. */
  private static final int ROWS_PER_MISFIT = 50;

  /** What a binary's line table shows about the file. */
  enum Fit {
    /** Its lines and columns all lead to the start of a token. */
    EXACT,
    /** Its lines hold something, and it has no columns. */
    LOOSE,
    NONE
  }

  final Path path;
  private final Bytes content;

  /** Where each line that has been found ends, after its line end. Line 0 is empty. */
  private final IntArrayList lineEnds = IntArrayList.from(0);

  private int scanned;

  private SourceFile(Path path, Bytes content) {
    this.path = path;
    this.content = content;
  }

  /** Null if there is no text to show. */
  static @Nullable SourceFile at(Path path) {
    try {
      Bytes content = Bytes.map(path);
      return content.size() > 0 && content.size() <= MAX_SIZE
          ? new SourceFile(path, content)
          : null;
    } catch (FootfallException unreadable) {
      return null;
    }
  }

  /** Counted from 1, and without its line end. Null if there is no such line. */
  synchronized @Nullable String line(int number) {
    if (number < 1 || number > MAX_LINES) {
      return null;
    }
    while (number >= lineEnds.size() && scanned < content.size()) {
      scanFurther();
    }
    if (number >= lineEnds.size()) {
      return null;
    }
    int start = lineEnds.get(number - 1);
    int end = lineEnds.get(number);
    while (end > start && (content.u8(end - 1) == '\n' || content.u8(end - 1) == '\r')) {
      end--;
    }
    return content.string(start, end - start);
  }

  /** As for compilers, a line ends with LF, CR or both. */
  private void scanFurther() {
    int length = (int) Math.min(SCANNED_AT_ONCE, content.size() - scanned);
    long end = scanned + (long) length;
    long feed = content.indexOf('\n', scanned, end);
    long carriage = content.indexOf('\r', scanned, end);
    while (feed >= 0 || carriage >= 0) {
      if (carriage < 0 || (feed >= 0 && feed < carriage)) {
        lineEnds.add((int) feed + 1);
        feed = content.indexOf('\n', feed + 1, end);
      } else {
        if (carriage + 1 == content.size() || content.u8(carriage + 1) != '\n') {
          lineEnds.add((int) carriage + 1);
        }
        carriage = content.indexOf('\r', carriage + 1, end);
      }
    }
    scanned += length;
    if (scanned == content.size() && lineEnds.get(lineEnds.size() - 1) != scanned) {
      lineEnds.add(scanned);
    }
  }

  /** A checkout may have changed the ends of its lines, which moves nothing. */
  boolean hasMd5(byte[] md5) {
    String bytes = new String(content.toArray(0, content.size()), ISO_8859_1);
    String unix = bytes.replace("\r\n", "\n");
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      return Stream.of(bytes, unix, unix.replace("\n", "\r\n"))
          .anyMatch(text -> Arrays.equals(md5, digest.digest(text.getBytes(ISO_8859_1))));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has MD5", e);
    }
  }

  /** How well it fits the rows that a line table has for the file {@code name}. */
  Fit fitTo(LineTable table, String name) {
    Set<Long> places = new HashSet<>();
    int misfits = 0;
    boolean hasColumns = false;
    for (int row = 0; row < table.size(); row++) {
      int line = table.line(row);
      int column = table.column(row);
      if (line > 0 && name.equals(table.file(row)) && places.add((long) line << 32 | column)) {
        hasColumns |= column > 0;
        String text = line(line);
        misfits += text != null && startsToken(text, column) ? 0 : 1;
      }
    }
    if (misfits > places.size() / ROWS_PER_MISFIT) {
      return Fit.NONE;
    }
    return hasColumns ? Fit.EXACT : Fit.LOOSE;
  }

  private static boolean startsToken(String line, int column) {
    // Compilers do not agree on how to count the columns of other characters.
    if (column == 0 || line.chars().anyMatch(c -> c > '~')) {
      return !line.isBlank();
    }
    if (column > line.length()) {
      // rustc puts the end of a scope just past its brace.
      return column == line.length() + 1 && line.endsWith("}");
    }
    char here = line.charAt(column - 1);
    char before = column == 1 ? ' ' : line.charAt(column - 2);
    return Character.isWhitespace(here)
        ? before == '}'
        : !(Character.isJavaIdentifierPart(here) && Character.isJavaIdentifierPart(before));
  }
}
