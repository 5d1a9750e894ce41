package dev.footfall.internal.analysis.code;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.dwarf.LineTable;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source file as it is now, which need not be what a binary was built from. */
final class SourceFile {
  private static final long MAX_SIZE = 64 << 20;
  private static final int MAX_LINES = 2_000_000;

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
  final List<String> lines;
  private final Bytes content;

  private SourceFile(Path path, Bytes content) {
    this.path = path;
    this.content = content;
    lines = content.string(0, content.size()).lines().limit(MAX_LINES).toList();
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
        misfits += line <= lines.size() && startsToken(lines.get(line - 1), column) ? 0 : 1;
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
