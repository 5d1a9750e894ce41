/** Bounds-checked reading of binary files, and files that are written whole or not at all. */
@NullMarked
package dev.footfall.internal.bytes;

import org.jspecify.annotations.NullMarked;
