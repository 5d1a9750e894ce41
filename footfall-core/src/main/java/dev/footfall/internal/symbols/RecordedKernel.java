package dev.footfall.internal.symbols;

import java.nio.file.Path;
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
    @Nullable Path kallsyms) {}
