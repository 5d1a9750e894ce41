package dev.footfall.internal.flow.trace.calls;

import dev.footfall.internal.image.CodeObject;
import org.jspecify.annotations.Nullable;

/**
 * A function with its cold parts, or all the unnamed code of a code object.
 *
 * @param number counts from 0, and is all that tells two apart
 * @param savesContext whether it is a kind of setjmp, whose return address can be jumped to later
 */
public record TracedFunction(
    int number, CodeObject object, @Nullable String symbol, boolean savesContext) {}
