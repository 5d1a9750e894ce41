package dev.footfall.internal.dwarf;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A table of {@code .debug_abbrev}, read only as far as it is asked for. Thread-safe. */
final class Abbreviations {
  /** Producers number from 1 without gaps, so a larger code than this allows is damage. */
  private static final int CODE_SLACK = 1 << 12;

  private final Cursor unread;
  private final AbbreviationPool pool;

  /** Read without a lock: an abbreviation is immutable, and a miss takes the lock. */
  private @Nullable Abbreviation[] byCode = new Abbreviation[0];

  private long resumeAt;
  private int count;

  Abbreviations(Bytes section, long offset, AbbreviationPool pool) {
    this.unread = section.cursor(offset).readingAhead();
    this.resumeAt = offset;
    this.pool = pool;
  }

  /** Those that have been read, by code. */
  @Nullable Abbreviation[] known() {
    return byCode;
  }

  Abbreviation get(long code) {
    @Nullable Abbreviation[] known = byCode;
    Abbreviation found = code >= 0 && code < known.length ? known[(int) code] : null;
    return found != null ? found : readUpTo(code);
  }

  private synchronized Abbreviation readUpTo(long code) {
    Abbreviation found = code >= 0 && code < byCode.length ? byCode[(int) code] : null;
    while (found == null) {
      unread.seek(resumeAt);
      long next = unread.uleb128();
      if (next <= 0 || next > count + CODE_SLACK) {
        throw unread.malformed("abbreviation " + Long.toUnsignedString(code) + " is not defined");
      }
      if (next < byCode.length && byCode[(int) next] != null) {
        throw unread.malformed("abbreviation " + next + " is defined twice");
      }
      Abbreviation abbreviation = pool.read(unread);
      if (next >= byCode.length) {
        byCode = Arrays.copyOf(byCode, 2 * (int) next);
      }
      byCode[(int) next] = abbreviation;
      resumeAt = unread.position();
      count++;
      found = next == code ? abbreviation : null;
    }
    return found;
  }
}
