/** Writes the profiles that compilers and BOLT read. */
@NullMarked
package dev.footfall.internal.export.pgo;

import org.jspecify.annotations.NullMarked;
