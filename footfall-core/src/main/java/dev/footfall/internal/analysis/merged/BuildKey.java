package dev.footfall.internal.analysis.merged;

import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.symbols.FileIdentity;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One build of a binary, wherever it lay.
 *
 * @param identity null if neither the input nor the merging machine knew one
 * @param name empty for a file with an identity, and the path of any other. A kernel has {@link
 *     KernelCode#NAME} followed by the symbol from which its offsets count.
 */
public record BuildKey(@Nullable FileIdentity identity, String name)
    implements Comparable<BuildKey> {
  /** The offset of a kernel's anchor. Code before it has an offset too, and none is 1. */
  public static final long KERNEL_ANCHOR = 1L << 32;

  public boolean isKernel() {
    return name.startsWith(KernelCode.NAME);
  }

  @Override
  public int compareTo(BuildKey other) {
    if (equals(other)) {
      return 0;
    }
    int order = String.valueOf(identity).compareTo(String.valueOf(other.identity));
    return order != 0 ? order : name.compareTo(other.name);
  }

  // Written out, because the generated methods are slow until they are compiled.

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof BuildKey that
            && Objects.equals(that.identity, identity)
            && that.name.equals(name));
  }

  @Override
  public int hashCode() {
    return identity == null ? name.hashCode() : identity.hashCode();
  }
}
