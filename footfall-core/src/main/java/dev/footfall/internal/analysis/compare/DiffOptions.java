package dev.footfall.internal.analysis.compare;

import dev.footfall.ComparisonBasis;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How runs are compared.
 *
 * @param basis null to choose by the inputs
 * @param work the units of work of each run, the earlier ones first; empty if unknown
 * @param machineDrifts false if the user vouches that the machine's speed stayed the same
 * @param byLine whether each source line is compared on its own, and not each function
 */
public record DiffOptions(
    @Nullable ComparisonBasis basis, List<Double> work, boolean machineDrifts, boolean byLine) {}
