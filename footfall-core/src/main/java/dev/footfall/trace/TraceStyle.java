package dev.footfall.trace;

import dev.footfall.inspect.Syntax;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link TraceReader} was told about the output.
 *
 * @param syntax null to spell out no instruction
 * @param binary the one whose counts are written; null if the trace has only one
 */
record TraceStyle(
    boolean json,
    boolean names,
    boolean demangle,
    @Nullable Syntax syntax,
    boolean timestamps,
    @Nullable Path binary) {}
