package dev.footfall.pgo;

import dev.footfall.internal.analysis.pgo.counting.CountsBase;
import dev.footfall.internal.model.branches.LlvmSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link PgoReader} was told about the texts that it reads and the profiles that it makes.
 *
 * @param vtables null to go by the compiler
 * @param countsBase null to guess it for each text of counts
 */
record PgoOptions(
    Path binary,
    @Nullable Boolean vtables,
    @Nullable CountsBase countsBase,
    boolean writesOffsets,
    LlvmSettings llvm) {}
