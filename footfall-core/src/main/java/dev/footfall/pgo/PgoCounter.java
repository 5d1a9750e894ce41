package dev.footfall.pgo;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.pgo.ProfileBuilder;
import dev.footfall.internal.analysis.pgo.Toolchain;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.analysis.pgo.counting.CountReader;
import dev.footfall.internal.analysis.pgo.counting.CountsBase;
import dev.footfall.internal.facade.CallContext;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Counts one binary's samples, input by input. Each method throws {@link FootfallException} for an
 * input that it cannot use. Not thread-safe.
 */
public final class PgoCounter {
  private final ProfiledBinary target;
  private final CountReader counts;
  private final PgoOptions options;
  private final int threads;
  private final CallContext context;
  private boolean finished;

  PgoCounter(
      ProfiledBinary target,
      CountReader counts,
      PgoOptions options,
      int threads,
      CallContext context) {
    this.target = target;
    this.counts = counts;
    this.options = options;
    this.threads = threads;
    this.context = context;
  }

  /** Adds a recording, {@code perf script} text, or counts as footfall writes them. */
  public PgoCounter add(Path input) {
    return add(input, CountsBase.LIKELY_LINK_TIME);
  }

  /** Adds counts as llvm-profgen writes them, which are most likely offsets. */
  public PgoCounter addUnsymbolized(Path input) {
    return add(input, CountsBase.LIKELY_OFFSETS);
  }

  /** Adds the load samples of a recording or of {@code perf report -D} text. */
  public PgoCounter addDataAccess(Path input) {
    requireNonNull(input);
    requireOpen();
    context.run(() -> counts.addLoads(input));
    return this;
  }

  /**
   * Whether a recording for this format should have branches, or else call stacks.
   *
   * @param format null for the binary's own, as {@link PgoProfile#format} finds it
   */
  public boolean wantsBranches(@Nullable PgoFormat format) {
    return format == null
        ? context.read(() -> !Toolchain.isLinkedByGo(target.binary()))
        : format != PgoFormat.GO;
  }

  /**
   * Ends the counting.
   *
   * @throws FootfallException if no input had samples in the binary
   */
  public PgoProfile finish() {
    requireOpen();
    finished = true;
    ProfileBuilder profiles =
        context.read(() ->
            new ProfileBuilder(
                target,
                counts.finish(),
                counts.named(),
                options.llvm(),
                threads,
                context.diagnostics()));
    return new PgoProfile(profiles, counts, options, target.offsetBase(options.llvm()), context);
  }

  private PgoCounter add(Path input, CountsBase likely) {
    requireNonNull(input);
    requireOpen();
    context.run(() -> counts.add(input, Objects.requireNonNullElse(options.countsBase(), likely)));
    return this;
  }

  private void requireOpen() {
    if (finished) {
      throw new IllegalStateException("the counting is finished");
    }
  }
}
