/**
 * For runtimes whose frames are read and named while the process runs.
 *
 * <p>Each distinct frame gets a made-up address, which a stored call chain holds like any other.
 * The recording keeps the table of those addresses, in the format that {@code docs/formats.md}
 * gives.
 */
@NullMarked
package dev.footfall.internal.runtime.named;

import org.jspecify.annotations.NullMarked;
