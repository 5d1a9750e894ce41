package dev.footfall.internal.analysis.pgo.counting;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.merged.BuildKey;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.symbols.Binary;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides for which binaries a merge works out the callers of each branch, and keeps their decoded
 * code from one input to the next. Thread-safe.
 */
public final class BuildWalkers {
  private static final int MOST_KEPT = 64;

  private final boolean always;

  /** The least recently used first. */
  private final LinkedHashMap<BuildKey, ProfiledBinary> kept = new LinkedHashMap<>();

  /** With {@code always}, chains that footfall unwound are followed even without pseudo-probes. */
  public BuildWalkers(boolean always) {
    this.always = always;
  }

  /** Null if pgo would not use such chains unasked, or the code is not at hand. */
  @Nullable ProfiledBinary codeOf(BuildKey build, CodeObject object, boolean unwound) {
    Binary binary = object instanceof MappedFile file ? file.binary() : null;
    if (binary == null || (unwound && !always && ProfiledBinary.probesOf(binary) == null)) {
      return null;
    }
    try {
      return decoded(build, binary);
    } catch (FootfallException noCode) {
      return null; // pgo tells of the samples that have no callers
    }
  }

  private synchronized ProfiledBinary decoded(BuildKey build, Binary binary) {
    ProfiledBinary code = kept.get(build);
    code = code != null ? code : new ProfiledBinary(binary);
    kept.putLast(build, code);
    if (kept.size() > MOST_KEPT) {
      kept.pollFirstEntry();
    }
    return code;
  }
}
