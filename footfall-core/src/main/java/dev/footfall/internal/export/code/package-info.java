/** Writes machine code, control-flow graphs and lists of functions. */
@NullMarked
package dev.footfall.internal.export.code;

import org.jspecify.annotations.NullMarked;
