/** Turns a decoded processor trace into a summary, listings, a timeline or exact counts. */
@NullMarked
package dev.footfall.internal.analysis.trace;

import org.jspecify.annotations.NullMarked;
