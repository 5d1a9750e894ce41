package dev.footfall.internal.symbols;

import org.jspecify.annotations.Nullable;

/**
 * What a recording says about a file that was mapped.
 *
 * @param path as the process saw it
 * @param identity null if none was recorded
 * @param distrust for a file with no identity, why what is at its path on this machine is not it
 */
public record RecordedFile(
    String path, @Nullable FileIdentity identity, @Nullable String distrust) {
  /** What the kernel adds to the path of a file that has been removed or replaced. */
  public static final String DELETED = " (deleted)";

  public static final String VDSO = "[vdso]";

  public static RecordedFile of(String path, @Nullable String buildId) {
    return new RecordedFile(path, FileIdentity.ofBuildId(buildId), null);
  }

  /** A recorded path without {@link #DELETED}. */
  public static String plainPath(String path) {
    return path.endsWith(DELETED) ? path.substring(0, path.length() - DELETED.length()) : path;
  }

  public @Nullable String buildId() {
    return identity == null ? null : identity.buildId();
  }

  /** For maps: a record's own {@code hashCode} costs tens of milliseconds on first use. */
  public String key() {
    return String.join("\0", path, String.valueOf(identity), String.valueOf(distrust));
  }
}
