package dev.footfall.internal.analysis.pgo;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A compiler that takes profiles.
 *
 * @param version the major one; 0 if unknown
 */
public record Compiler(Kind kind, int version) {
  /** What a binary is taken to be built by if it does not say. */
  static final Compiler UNKNOWN = new Compiler(Kind.CLANG, 0);

  /**
   * In the order in which a signature in {@code .comment} counts: the start-up files of nearly
   * every program are GCC's, whatever built the rest.
   */
  public enum Kind {
    GO("go", "cmd/compile go(\\d{1,3})"),
    RUSTC("rustc", "rustc version (\\d{1,3})"),
    CLANG("clang", "clang version (\\d{1,3})"),
    GCC("gcc", "^(?:GCC: \\(.*\\)|GNU (?!AS )\\S+) (\\d{1,3})\\.");

    final String command;
    private final Pattern signature;

    Kind(String command, String signature) {
      this.command = command;
      this.signature = Pattern.compile(signature);
    }
  }

  /** From a unit's producer or a line of {@code .comment}. Null for an assembler or a linker. */
  static @Nullable Compiler signing(String text) {
    for (Kind kind : Kind.values()) {
      Matcher found = kind.signature.matcher(text);
      if (found.find()) {
        return new Compiler(kind, Integer.parseInt(found.group(1)));
      }
    }
    return null;
  }

  /** Whether it is a clang that accepts vtable counts. One of unknown age is taken to be new. */
  public boolean readsVtables() {
    return kind == Kind.CLANG && (version == 0 || version >= 22);
  }

  /** Whether it takes LLVM's profiles, but none with vtable counts. */
  public boolean refusesVtables() {
    return (kind == Kind.CLANG || kind == Kind.RUSTC) && !readsVtables();
  }

  // Written out, because the generated methods cost milliseconds on first use.
  @Override
  public boolean equals(Object other) {
    return other instanceof Compiler that && that.kind == kind && that.version == version;
  }

  @Override
  public int hashCode() {
    return 31 * kind.command.hashCode() + version;
  }

  @Override
  public String toString() {
    return kind == Kind.GO || kind == Kind.RUSTC || version == 0
        ? kind.command
        : kind.command + " " + version;
  }
}
