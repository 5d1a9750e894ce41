/** Reaches the binaries of running processes, whatever became of their paths. */
@NullMarked
package dev.footfall.internal.symbols.live;

import org.jspecify.annotations.NullMarked;
