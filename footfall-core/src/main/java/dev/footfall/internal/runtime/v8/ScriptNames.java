package dev.footfall.internal.runtime.v8;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.jitdump.DumpDialect;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.jitdump.JitRecord;
import dev.footfall.internal.parallel.Lazy;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Restores the file names in V8's line records. Node 20 writes some from freed memory, where the
 * allocator has overwritten the first 16 bytes. The length and the rest survive, and with those the
 * file is found among the functions' names, which read {@code JS:*f FILE:LINE:COLUMN}.
 */
final class ScriptNames implements DumpDialect.FileRestorer {
  private static final int GARBAGE_SIZE = 16;
  private static final String UNKNOWN = "";
  private static final int MAX_SPACES_TRIED = 8;

  /** What is left of a damaged name. */
  private record Remains(long length, String tail) {
    static Remains of(byte[] name) {
      int lost = Math.min(GARBAGE_SIZE, name.length);
      return new Remains(name.length, new String(name, lost, name.length - lost, UTF_8));
    }
  }

  private final boolean fromV8;
  private final Lazy<Map<Remains, String>> allScripts;

  ScriptNames(JitDump dump, boolean fromV8) {
    this.fromV8 = fromV8;
    allScripts = new Lazy<>(() -> scriptsOf(dump));
  }

  @Override
  public int garbageSize() {
    return GARBAGE_SIZE;
  }

  @Override
  public Function<Bytes, String> of(String function) {
    return new OfFunction(function)::restore;
  }

  /** The file names in one function's line entries. */
  private final class OfFunction {
    private final String function;
    private @Nullable Map<Remains, String> own;

    private OfFunction(String function) {
      this.function = function;
    }

    /** The file that an entry names, or the empty string if that is lost. */
    String restore(Bytes name) {
      String text = name.string(0, name.size());
      if (!isDamaged(text)) {
        return text;
      }
      Remains remains = Remains.of(name.toArray(0, name.size()));
      if (own == null) {
        own = new HashMap<>();
        addScript(function, own);
      }
      if (own.containsKey(remains)) {
        return own.get(remains);
      }
      // It is not the function's own file, so the line was inlined from another function.
      String inlined = allScripts.get().get(remains);
      if (inlined == null && remains.length() < GARBAGE_SIZE && own.size() == 1) {
        // Garbage that ends in NULs makes the last name of a record look shorter than it was.
        String only = own.values().iterator().next();
        return only.length() <= GARBAGE_SIZE ? only : UNKNOWN;
      }
      return inlined == null ? UNKNOWN : inlined;
    }
  }

  private boolean isDamaged(String name) {
    for (int i = 0; i < Math.min(name.length(), GARBAGE_SIZE); i++) {
      char c = name.charAt(i);
      if (c == 0 || (fromV8 && (c < ' ' || c == '\ufffd'))) {
        return true;
      }
    }
    return false;
  }

  private static Map<Remains, String> scriptsOf(JitDump dump) {
    Map<Remains, String> scripts = new HashMap<>();
    for (JitRecord record : dump.records()) {
      if (record instanceof JitRecord.Load load) {
        addScript(load.name(), scripts);
      }
    }
    return scripts;
  }

  /** Function names and paths may both hold spaces, so the file may start after any of them. */
  private static void addScript(String function, Map<Remains, String> scripts) {
    String name = withoutNumber(withoutNumber(function));
    int space = name.length() < function.length() ? name.indexOf(' ') : -1;
    for (int tried = 0; space >= 0 && tried < MAX_SPACES_TRIED; tried++) {
      String file = name.substring(space + 1);
      scripts.merge(Remains.of(file.getBytes(UTF_8)), file, (a, b) -> a.equals(b) ? a : UNKNOWN);
      space = name.indexOf(' ', space + 1);
    }
  }

  private static String withoutNumber(String name) {
    int end = name.length();
    while (end > 0 && Character.isDigit(name.charAt(end - 1))) {
      end--;
    }
    return end < name.length() && name.startsWith(":", end - 1) ? name.substring(0, end - 1) : name;
  }
}
