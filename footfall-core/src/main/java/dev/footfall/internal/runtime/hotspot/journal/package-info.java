/**
 * What a recording keeps of its JVMs, so that it can be read after they have gone.
 *
 * <p>The journal is a stream of entries that only grows, and any prefix of it is valid. It travels
 * in the recording itself, in records that perf skips. {@code docs/formats.md} gives the format.
 */
@NullMarked
package dev.footfall.internal.runtime.hotspot.journal;

import org.jspecify.annotations.NullMarked;
