/**
 * Shows that any input gives a result or a {@link dev.footfall.FootfallException}, in bounded time
 * and memory. Each kind of input is a {@link dev.footfall.fuzz.Target}, listed in {@link
 * dev.footfall.fuzz.Targets}.
 */
@NullMarked
package dev.footfall.fuzz;

import org.jspecify.annotations.NullMarked;
