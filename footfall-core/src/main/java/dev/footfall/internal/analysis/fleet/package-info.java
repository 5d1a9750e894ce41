/** The work of {@code merge}: finds the sources among many files, and counts each once. */
@NullMarked
package dev.footfall.internal.analysis.fleet;

import org.jspecify.annotations.NullMarked;
