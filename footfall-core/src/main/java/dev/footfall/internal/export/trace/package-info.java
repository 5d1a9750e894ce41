/** Writes processor traces as listings, summaries and timelines. */
@NullMarked
package dev.footfall.internal.export.trace;

import org.jspecify.annotations.NullMarked;
