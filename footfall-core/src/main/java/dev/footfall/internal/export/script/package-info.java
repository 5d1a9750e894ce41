/** Prints samples in the layout of {@code perf script}. */
@NullMarked
package dev.footfall.internal.export.script;

import org.jspecify.annotations.NullMarked;
