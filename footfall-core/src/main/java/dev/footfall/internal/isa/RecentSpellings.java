package dev.footfall.internal.isa;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.inspect.Syntax;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The texts of some instructions that read the same at any address. Most have come shortly before,
 * and formatting one takes several times as long as finding it. The texts lie in one array, since a
 * string in a table would cost three more misses of the cache. Not thread-safe.
 */
final class RecentSpellings {
  private static final int SLOT_BITS = 13;

  /** A length, and then the text. */
  private static final int SLOT_SIZE = 48;

  private static final long MIXER = 0x9e3779b97f4a7c15L;
  private static final ThreadLocal<Map<String, RecentSpellings>> BY_DIALECT =
      ThreadLocal.withInitial(HashMap::new);

  private final long[] keys = new long[1 << SLOT_BITS];
  private final byte[] texts = new byte[SLOT_SIZE << SLOT_BITS];

  private RecentSpellings() {}

  static RecentSpellings ofThisThread(Isa mode, Syntax syntax) {
    return BY_DIALECT
        .get()
        .computeIfAbsent(mode.name().concat(syntax.name()), _ -> new RecentSpellings());
  }

  /** A 1 and then the bytes, or 0 if they do not fit. */
  static long keyOf(byte[] code, int offset, int limit) {
    if (limit - offset >= Long.BYTES) {
      return 0;
    }
    long key = 1;
    for (int i = offset; i < limit; i++) {
      key = key << Byte.SIZE | (code[i] & 0xff);
    }
    return key;
  }

  @Nullable String find(long key) {
    int slot = slotOf(key);
    int length = texts[slot * SLOT_SIZE];
    return key != 0 && keys[slot] == key
        ? new String(texts, slot * SLOT_SIZE + 1, length, ISO_8859_1)
        : null;
  }

  /** Nothing is kept under 0. Negative keys are free for other uses than {@link #keyOf}. */
  void keep(long key, String text) {
    if (key != 0 && text.length() < SLOT_SIZE) {
      int slot = slotOf(key);
      keys[slot] = key;
      texts[slot * SLOT_SIZE] = (byte) text.length();
      System.arraycopy(text.getBytes(ISO_8859_1), 0, texts, slot * SLOT_SIZE + 1, text.length());
    }
  }

  private static int slotOf(long key) {
    return (int) ((key * MIXER) >>> (Long.SIZE - SLOT_BITS));
  }
}
