package dev.footfall.internal.symbols;

import dev.footfall.internal.elf.ElfFile;
import org.jspecify.annotations.Nullable;

/**
 * What tells one build of a binary from every other, wherever it lies: its build id or, if it has
 * none, a fingerprint of its content.
 *
 * @param hex in lower case
 */
public record FileIdentity(Kind kind, String hex) {
  /** Where an identity comes from. */
  public enum Kind {
    BUILD_ID,
    FINGERPRINT
  }

  /**
   * Reads all of the file's code and symbols if it has no build id.
   *
   * @throws dev.footfall.FootfallException if those are damaged
   */
  public static FileIdentity of(ElfFile elf) {
    String buildId = elf.buildId();
    return buildId != null
        ? new FileIdentity(Kind.BUILD_ID, buildId)
        : new FileIdentity(Kind.FINGERPRINT, Fingerprints.of(elf));
  }

  /** Null for an id that is null, empty or all zeros, which all mean that there is none. */
  public static @Nullable FileIdentity ofBuildId(@Nullable String hex) {
    String id = BuildIds.normalized(hex);
    return id == null ? null : new FileIdentity(Kind.BUILD_ID, id);
  }

  /** Null if this is a fingerprint. */
  public @Nullable String buildId() {
    return kind == Kind.BUILD_ID ? hex : null;
  }

  /** Whether a file is this build, stripped or not. */
  public boolean matches(ElfFile elf) {
    return kind == Kind.BUILD_ID
        ? BuildIds.matches(hex, elf.buildId())
        : Fingerprints.matches(hex, elf);
  }

  // Written out, because the generated methods cost tens of milliseconds on first use.
  @Override
  public boolean equals(Object other) {
    return other instanceof FileIdentity that && that.kind == kind && that.hex.equals(hex);
  }

  @Override
  public int hashCode() {
    return hex.hashCode();
  }

  @Override
  public String toString() {
    return (kind == Kind.BUILD_ID ? "build id " : "fingerprint ").concat(hex);
  }
}
