/** Merges inputs of any kind into the reports that people look at. */
@NullMarked
package dev.footfall.internal.analysis.report;

import org.jspecify.annotations.NullMarked;
