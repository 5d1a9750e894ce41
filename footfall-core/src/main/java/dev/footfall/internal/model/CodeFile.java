package dev.footfall.internal.model;

import dev.footfall.internal.diagnostics.Text;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The binary, kernel or JIT that some code belongs to. */
public record CodeFile(String path, @Nullable String buildId, CodeKind kind) {
  /** Twice what a file's name can be. Each unnamed address has a placeholder of its own. */
  private static final int LONGEST_NAME = 512;

  /** The path's last part, or a bracketed name such as {@code [vdso]} whole. */
  public String shortName() {
    return path.startsWith("[") ? path : Text.baseName(path);
  }

  /** Whether its name is that of a shared library, such as {@code libc.so.6}. */
  public boolean isNamedAsLibrary() {
    return path.endsWith(".so") || shortName().contains(".so.");
  }

  /** What stands for a function of this file that has no name. */
  public String placeholder() {
    if (kind == CodeKind.JIT) {
      return "[unknown]";
    }
    if (path.startsWith("[") && path.endsWith("]")) {
      return path;
    }
    String name = shortName();
    return "[" + name.substring(0, Math.min(name.length(), LONGEST_NAME)) + "]";
  }

  // Written out, because the generated methods are slow until they are compiled.
  @Override
  public boolean equals(Object other) {
    return other instanceof CodeFile that
        && that.kind == kind
        && that.path.equals(path)
        && Objects.equals(that.buildId, buildId);
  }

  @Override
  public int hashCode() {
    return 31 * path.hashCode() + Objects.hashCode(buildId);
  }
}
