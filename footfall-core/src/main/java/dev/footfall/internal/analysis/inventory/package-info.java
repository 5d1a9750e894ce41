/** Tells what a recording holds, and which files it needs. */
@NullMarked
package dev.footfall.internal.analysis.inventory;

import org.jspecify.annotations.NullMarked;
