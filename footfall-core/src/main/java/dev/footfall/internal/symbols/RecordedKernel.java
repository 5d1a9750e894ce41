package dev.footfall.internal.symbols;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a recording says about the kernel that it was made on.
 *
 * @param anchor a symbol such as {@code _text}, whose address shows where the kernel was loaded
 * @param anchorAddress 0 if unknown
 * @param kallsyms a symbol list that the user named or that was kept with the recording
 */
public record RecordedKernel(
    @Nullable String buildId,
    @Nullable String release,
    String anchor,
    long anchorAddress,
    @Nullable Path kallsyms) {
  // Written out, because the generated methods cost tens of milliseconds on first use.
  @Override
  public boolean equals(Object other) {
    return other instanceof RecordedKernel that
        && that.anchorAddress == anchorAddress
        && that.anchor.equals(anchor)
        && Objects.equals(that.buildId, buildId)
        && Objects.equals(that.release, release)
        && Objects.equals(that.kallsyms, kallsyms);
  }

  @Override
  public int hashCode() {
    return 31 * Long.hashCode(anchorAddress) + Objects.hashCode(buildId);
  }
}
