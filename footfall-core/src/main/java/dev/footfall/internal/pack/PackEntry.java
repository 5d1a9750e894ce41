package dev.footfall.internal.pack;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a file in a pack is for.
 *
 * @param key what it is looked up by, which depends on its role
 * @param buildId for a binary, the id that the recording has for it
 * @param name what it was called where it was packed; only ever shown
 */
public record PackEntry(Role role, String key, @Nullable String buildId, String name) {
  /** The kinds of file, each with what its key is. */
  public enum Role {
    /** No key. The first is the perf.data, and any others are the parts of its directory. */
    RECORDING,
    /** The path that was recorded. */
    BINARY,
    /** The name of its binary. */
    DEBUG,
    /** A .dwp: the name of its binary. */
    DWP,
    /** A .dwo: the path that the compiler wrote. */
    DWO,
    /** The file that dwz made: its id. */
    SUPPLEMENT,
    /** No key. */
    KALLSYMS,
    /** A dump or perf map: the recorded id of its process. */
    JIT;

    static @Nullable Role named(String name) {
      for (Role role : values()) {
        if (role.toString().equals(name)) {
          return role;
        }
      }
      return null;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
